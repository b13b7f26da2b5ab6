package job

import (
	"errors"
	"log/slog"
	"strconv"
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
