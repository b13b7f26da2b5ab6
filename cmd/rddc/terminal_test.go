//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// endless is a query that runs until it is stopped.
const endless = "SELECT count(*) FROM range(1000000000000000) t(i) WHERE i % 7 = i // 3"

// A terminal is a user at a pseudo-terminal.
type terminal struct {
	*testing.T
	pty    *os.File
	unread []byte
}

func openTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	cmd.Env = append(cmd.Env, "TERM=xterm")
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 60})
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return &terminal{T: t, pty: file}
}

func (t *terminal) press(keys string) {
	_, err := t.pty.WriteString(keys)
	require.NoError(t, err)
}

// await returns what is printed up to the end of a match.
func (t *terminal) await(pattern string) string {
	t.Helper()
	for wanted, more := regexp.MustCompile(pattern), make([]byte, 4096); ; {
		if at := wanted.FindIndex(t.unread); at != nil {
			seen := t.unread[:at[1]]
			t.unread = t.unread[at[1]:]
			return string(seen)
		}
		n, err := t.pty.Read(more)
		require.NoError(t, err, "waiting for %s after %q", pattern, t.unread)
		t.unread = append(t.unread, more[:n]...)
	}
}

// answer returns all that is printed for some keys, up to the next empty prompt.
func (t *terminal) answer(keys string) string {
	t.Helper()
	t.press(keys)
	return t.await(`\n(\r\x1b\[J)?(interrupted\r\n)?rddc> `)
}

func TestShellOnATerminal(t *testing.T) {
	t.Parallel()
	cmd := rddc(t, "shell")
	history := filepath.Join(cmd.Dir, "history")
	cmd.Env = append(cmd.Env, "RDDC_HISTORY="+history)
	rows := "number,remark\n" + strings.Repeat("12345,"+strings.Repeat("漢字", 40)+"\n", 100)
	require.NoError(t, os.WriteFile(filepath.Join(cmd.Dir, "visits.csv"), []byte(rows), 0o666))
	require.NoError(t, os.WriteFile(history, []byte("CREATE TABLE visits LOCATION 'visits.csv';\n"), 0o600))
	user := openTerminal(t, cmd)
	user.await("rddc> ")

	const up, left, ctrlA, ctrlC, ctrlD = "\x1b[A", "\x1b[D", "\x01", "\x03", "\x04"
	user.answer(up + "\r")
	assert.Contains(t, user.answer("SELECT nope;\r"), `no column "nope"`)

	user.press("ELECT numb\t, rem\t -- both" + ctrlA + "S\r")
	user.await(`\.\.> `)
	table := user.answer("FROM ;" + left + "vis\t\r")
	assert.Regexp(t, `100 rows \(40 shown\) · \S+s`, table)
	assert.Regexp(t, `│ +12345 │ (漢字)+漢?… +│`, table)
	for _, line := range regexp.MustCompile(`[┌│├└][^\r]*`).FindAllString(table, -1) {
		assert.Equal(t, 60, uniseg.StringWidth(line), line)
	}
	assert.NotContains(t, user.answer(up+"\r"), "to compile")

	user.press(endless + ";\r")
	user.await(`stage1 +[█░]+ +\d+/\d+`)
	assert.Contains(t, user.answer(ctrlC), "interrupted")
	user.press("SELECT 'half\r")
	user.await(`\.\.> `)
	user.press("z") // the editor prints its prompt before it takes Ctrl-C for a key
	user.await("z")
	user.answer(ctrlC)
	assert.Contains(t, user.answer("SHOW TABLES;\r"), "│ visits ")

	user.press(ctrlD)
	require.NoError(t, cmd.Wait())
	kept, err := os.ReadFile(history)
	require.NoError(t, err)
	assert.Contains(t, string(kept), "\nSELECT number, remark FROM visits;\n")
}

func TestPageIsServedWhileAJobRuns(t *testing.T) {
	t.Parallel()
	cmd := rddc(t, "run", "-c", endless, "--ui=0")
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var url, said string
	for lines := bufio.NewScanner(stderr); url == ""; url = regexp.MustCompile(`http://\S+`).FindString(lines.Text()) {
		require.True(t, lines.Scan(), said)
		said += lines.Text()
	}
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, url)

	get := func(host string) (int, string) {
		request, err := http.NewRequest(http.MethodGet, url, nil)
		require.NoError(t, err)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		page, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(page)
	}
	var page string
	for !strings.Contains(page, `class="bar running"`) {
		var status int
		status, page = get("localhost")
		require.Equal(t, http.StatusOK, status, page)
	}
	assert.Contains(t, page, `http-equiv="refresh"`)
	status, _ := get("other.test")
	assert.Equal(t, http.StatusForbidden, status)
}
