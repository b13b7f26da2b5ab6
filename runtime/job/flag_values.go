package job

import (
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
)

// Log is the least level that is logged, if any is.
type Log struct {
	On    bool
	Level slog.Level
}

// Set implements flag.Value.
func (l *Log) Set(text string) error {
	if l.On = true; l.Level.UnmarshalText([]byte(text)) != nil {
		return errors.New("want debug, info, warn or error")
	}
	return nil
}

func (l *Log) String() string {
	if !l.On {
		return ""
	}
	return l.Level.String()
}

// An Address is where to listen: HOST:PORT or :PORT, AnyAddress, or empty for nowhere.
type Address string

// AnyAddress is the value of a flag that is given without one.
const AnyAddress Address = "true"

// Set implements flag.Value.
func (a *Address) Set(text string) error {
	if _, err := strconv.ParseUint(text, 10, 16); err == nil {
		text = ":" + text
	}
	if *a = Address(text); text == "false" {
		*a = ""
	}
	return nil
}

func (a *Address) String() string { return string(*a) }

// IsBoolFlag lets the flag stand without a value.
func (*Address) IsBoolFlag() bool { return true }

// Type has rddc's help show it so.
func (*Address) Type() string { return "bool" }

// JoinAddress returns the arguments with "--ui ADDRESS" as one. A flag that can stand alone
// otherwise takes a value only after "=".
func JoinAddress(args []string) []string {
	for i := 1; i < len(args); i++ {
		port := args[i][strings.LastIndexByte(args[i], ':')+1:]
		if _, err := strconv.ParseUint(port, 10, 16); err == nil && (args[i-1] == "--ui" || args[i-1] == "-ui") {
			return slices.Concat(args[:i-1], []string{"--ui=" + args[i]}, args[i+1:])
		}
	}
	return args
}
