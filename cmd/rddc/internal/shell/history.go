package shell

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
)

// A history is a file with a statement on each line. Each is appended as it is entered, so
// shells that run at once, or are killed, lose none. It is a convenience, so nothing fails for it.
type history struct {
	editor *liner.State
	path   string // empty if none is kept
	last   string
}

func openHistory(editor *liner.State) *history {
	path, given := os.LookupEnv("RDDC_HISTORY")
	if home, err := os.UserHomeDir(); !given && err == nil {
		path = filepath.Join(home, ".rddc_history")
	}
	text, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	kept := lines[max(0, len(lines)-liner.HistoryLimit):]
	for _, line := range kept {
		editor.AppendHistory(line)
	}
	if len(lines) > 2*liner.HistoryLimit {
		_ = os.WriteFile(path, []byte(strings.Join(kept, "\n")+"\n"), 0o600)
	}
	return &history{editor: editor, path: path}
}

// add leaves out a statement with a line break in a string, which one line cannot hold.
func (h *history) add(line string) {
	if line == "" || line == h.last || strings.Contains(line, "\n") {
		return
	}
	h.last = line
	h.editor.AppendHistory(line)
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}
