package emit

import (
	"bytes"
	"fmt"
	"go/format"
	"regexp"
	"strconv"
	"strings"
)

// Code that was copied from a user's file carries line directives, so that a panic
// names the user's own line. Which are needed is known only once the file has been
// formatted, so until then they are marks. No string or comment can be taken for one,
// because a mark holds a character that is not printable.
const sign = "\uE000"

var mark = regexp.MustCompile(`/\*` + sign + `([^*:]*):(\d+)\*/ ?`)

// At returns a piece for Splice that places what follows at a line of another file in
// the same folder.
func At(file string, line int) *Expr {
	if strings.ContainsAny(file, "*:\n") {
		return Verbatim("")
	}
	return Verbatim(fmt.Sprintf("/*%s%s:%d*/", sign, file, line))
}

// Back returns the piece that undoes At.
func Back() *Expr { return At("", 0) }

// resolveMarks makes a directive of each mark that says something new.
func resolveMarks(source []byte, own string) ([]byte, error) {
	if !bytes.Contains(source, []byte(sign)) {
		return source, nil
	}
	var resolved []byte
	file, number, real := own, 0, 0
	for line := range bytes.Lines(source) {
		number, real = number+1, real+1
		for at := mark.FindSubmatchIndex(line); at != nil; at = mark.FindSubmatchIndex(line) {
			wantFile := string(line[at[2]:at[3]])
			want, _ := strconv.Atoi(string(line[at[4]:at[5]]))
			if resolved, line = append(resolved, line[:at[0]]...), line[at[1]:]; wantFile == "" {
				wantFile, want = own, real
			} else if len(bytes.TrimSpace(line)) == 0 {
				want-- // its statement has moved to the next line
			}
			if wantFile != file || want != number {
				file, number = wantFile, want
				resolved = fmt.Appendf(resolved, "/*line %s:%d*/ ", file, number)
			}
		}
		resolved = append(resolved, line...)
	}
	return format.Source(resolved)
}
