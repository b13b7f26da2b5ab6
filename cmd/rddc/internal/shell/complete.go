package shell

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rddc/rddc/compiler"
)

var keywords = strings.Fields(`ALL ANALYZE AND AS ASC ASOF BETWEEN BY CACHE CASE CAST COPY CREATE CROSS DESC DESCRIBE DISTINCT DISTRIBUTE
	DROP ELSE END EXCEPT EXISTS EXPLAIN FILTER FROM FULL GROUP HAVING ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS JOIN LEFT LIKE LIMIT
	LOCATION NOT NULL NULLS OFFSET ON OPTIONS OR ORDER OVER PARTITION QUALIFY RECURSIVE REPLACE RIGHT SELECT SHOW SORT TABLE TABLES THEN TO
	UNCACHE UNION USING VALUES VIEW WHEN WHERE WINDOW WITH`)

var (
	lastWord    = lazily(`(?:([\pL\pN_]+)\.)?("[^"]*|[\pL\pN_]*)$`)
	beforeTable = lazily(`(?i)\b(from|join|table|describe|into)\s+$`)
	plainName   = lazily(`^[\pL_][\pL\pN_.]*$`)
)

// lazily spares rddc's other commands the time to compile a pattern.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// complete returns what may stand at a place in a line, counted in characters, and the text
// before and after that. Earlier is the statement's other lines, and tables gives the columns of each.
func complete(earlier, line string, at int, tables func() map[string][]string) (head string, choices []string, tail string) {
	head, tail = string([]rune(line)[:at]), string([]rune(line)[at:])
	switch path, isRead := strings.CutPrefix(head, ".read "); {
	case isRead:
		return ".read ", paths(path), tail
	case strings.TrimSpace(earlier) == "" && strings.HasPrefix(head, "."):
		return "", starting(head, commandNames()), tail
	case strings.Count(earlier+head, "'")%2 == 1:
		quote := strings.LastIndexByte(head, '\'') + 1
		return head[:quote], paths(head[quote:]), tail
	}
	match := lastWord().FindStringSubmatch(head)
	qualifier, word := match[1], match[2]
	if strings.Count(head, `"`)%2 == 0 && strings.HasPrefix(word, `"`) { // that quote closes a name
		qualifier, word = "", lastWord().FindStringSubmatch(word[1:])[2]
	}
	head = strings.TrimSuffix(head, word)
	if beforeTable().MatchString(earlier + head) {
		return head, starting(word, quoted(slices.Collect(maps.Keys(tables())))), tail
	}
	if word+qualifier == "" { // most likely the indentation of pasted text
		return head, []string{" "}, tail
	}
	all := tables()
	names := quoted(columnsFor(all, qualifier, earlier+line))
	if qualifier == "" {
		names = append(names, quoted(slices.Collect(maps.Keys(all)))...)
		for _, name := range compiler.FunctionNames() {
			names = append(names, name+"(")
		}
		for _, keyword := range keywords {
			if !strings.ContainsFunc(word, unicode.IsUpper) {
				keyword = strings.ToLower(keyword)
			}
			names = append(names, keyword)
		}
	}
	return head, starting(word, names), tail
}

// columnsFor returns the columns of the table that a qualifier names, or else those of the
// tables that the statement mentions, or else all.
func columnsFor(tables map[string][]string, qualifier, statement string) []string {
	var mentioned, all []string
	words := strings.FieldsFunc(strings.ToLower(statement), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	qualifier = strings.ToLower(qualifier)
	for table, columns := range tables {
		table = strings.ToLower(table)
		for i, word := range words {
			if word != table {
				continue
			}
			alias := slices.DeleteFunc(slices.Clone(words[i+1:min(i+3, len(words))]), func(word string) bool { return word == "as" })
			if table == qualifier || len(alias) > 0 && alias[0] == qualifier {
				return columns
			}
			mentioned = append(mentioned, columns...)
		}
		all = append(all, columns...)
	}
	if mentioned != nil {
		return mentioned
	}
	return all
}

// quoted returns names as SQL must spell them. It leaves out those that would steer a terminal.
func quoted(names []string) (spelled []string) {
	for _, name := range names {
		if !plainName().MatchString(name) || slices.Contains(keywords, strings.ToUpper(name)) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		if !strings.ContainsFunc(name, unicode.IsControl) {
			spelled = append(spelled, name)
		}
	}
	return spelled
}

func starting(word string, names []string) []string {
	word = strings.ToLower(strings.TrimPrefix(word, `"`))
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(strings.TrimPrefix(name, `"`)), word)
	})
	slices.Sort(names)
	names = slices.Compact(names)
	// The editor puts what all choices have in common in place of the word, which must not shorten it.
	if len(names) > 1 && !sharePrefix(names, len(word)) {
		first := names[0][:min(len(word), len(names[0]))]
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, first) })
	}
	return names
}

func sharePrefix(sorted []string, n int) bool {
	first, last := sorted[0], sorted[len(sorted)-1]
	return len(first) >= n && strings.HasPrefix(last, first[:n])
}

// paths returns the files and folders whose paths start so.
func paths(start string) (found []string) {
	dir, prefix := filepath.Split(start)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // then there are none
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, prefix) && (prefix != "" || name[0] != '.') && !strings.ContainsFunc(name, unicode.IsControl) {
			found = append(found, dir+name)
		}
	}
	return found
}
