//go:build browser

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

// It needs chromium on the PATH, or $CHROMIUM.
func TestReportInABrowser(t *testing.T) {
	hostile := []string{
		`</pre></svg><script>document.title="ran"</script>`, `"><img src=x onerror=alert(1)>`, `</title></text><b>{{.Error}}&lt;`, `</style><!--`,
	}
	name := func(i int) string { return `"` + strings.ReplaceAll(hostile[i], `"`, `""`) + `"` }
	script := "CREATE TABLE " + name(2) + " (" + name(0) + " VARCHAR, n INTEGER) LOCATION 't.csv' OPTIONS (header 'false'); CACHE TABLE " + name(2) + ";\n" +
		"SELECT " + name(0) + ", sum(n) AS " + name(1) + " FROM " + name(2) + " WHERE " + name(0) + " <> '" + hostile[3] + "' GROUP BY 1;\n" +
		"SELECT " + name(0) + "::INTEGER FROM " + name(2)
	cmd := rddc(t, "run", "-c", script, "--report", "report.html")
	require.NoError(t, os.WriteFile(filepath.Join(cmd.Dir, "t.csv"), []byte("<iframe src=x>,1\n"), 0o666))
	out, err := cmd.CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(out), "cannot cast")

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", "file://" + filepath.Join(cmd.Dir, "report.html"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("CHROMIUM"), "chromium"), args...).Output()
	require.NoError(t, err)
	page, err := html.Parse(strings.NewReader(string(dom)))
	require.NoError(t, err)

	var text strings.Builder
	own := strings.Fields("html head meta title style body h1 h2 h3 p nav a section small span div details summary pre table tbody tr th td ul li svg g path rect text")
	count := map[string]int{}
	for node := range page.Descendants() {
		assert.NotEqual(t, html.CommentNode, node.Type)
		switch node.Type {
		case html.TextNode:
			text.WriteString(node.Data)
		case html.ElementNode:
			assert.Contains(t, own, node.Data)
		}
		for _, attr := range node.Attr {
			assert.NotRegexp(t, `^(on|src)`, attr.Key)
			count[attr.Val]++
		}
	}
	for _, want := range []string{name(0), name(1), "scan " + hostile[2], hostile[3], `cannot cast "<iframe src=x>"`, "rddc job, failed", ") stage1(t *exec.Task)"} {
		assert.Contains(t, text.String(), want)
	}
	for _, class := range []string{"node", "edge", "bar task", "bar failed", "loop"} {
		assert.Positive(t, count[class], class)
	}
}
