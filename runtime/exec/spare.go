package exec

import "github.com/rddc/rddc/runtime/column"

// A spare is where one reader has rows unpacked or read from a file, until it loads the next.
type spare struct{ rows array }

// load returns one chunk, or several packed ones together, in memory.
func (s *spare) load(chunks ...array) array {
	if k, isKept := chunks[0].(kept); !isPacked(chunks[0]) && (!isKept || !k.block.Filed()) {
		return chunks[0].load()
	}
	if n := countRows(chunks); s.rows == nil || s.rows.len() < n {
		s.rows = chunks[0].make(max(n+n/4, column.Window))
	}
	at := 0
	for _, chunk := range chunks {
		s.rows.put(at, chunk)
		at += chunk.len()
	}
	return s.rows.cut(0, at)
}

// eachWindow calls f for each window of the chunks' rows. Small packed chunks share one.
func (s *spare) eachWindow(chunks []array, f func(window array)) {
	for len(chunks) > 0 {
		n := 1
		for rows := chunks[0].len(); n < len(chunks) && isPacked(chunks[0]) && isPacked(chunks[n]); n++ {
			if rows += chunks[n].len(); rows > column.Window {
				break
			}
		}
		eachWindow(s.load(chunks[:n]...), func(_ int, window array) { f(window) })
		chunks = chunks[n:]
	}
}

func isPacked(rows array) bool {
	_, is := rows.(packed)
	return is
}
