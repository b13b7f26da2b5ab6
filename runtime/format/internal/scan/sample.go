package scan

import (
	"context"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// SampleRows is the least number of rows that inference reads, if there are so many.
const SampleRows = 20480

const glimpseBytes = 8 << 10

// Sample runs a splitter over the first rows of a file, and calls visit after
// each Split that finds some. It stops on reaching limit, releases the splitter,
// and returns the number of rows.
func (t *Table) Sample(ctx context.Context, file int, s Splitter, limit int, visit func()) (int, error) {
	if table.Glimpses(ctx) { // and so the table is inference's own
		limit, t.Sizes.Batch = min(limit, 1), min(t.Sizes.Batch, glimpseBytes)
	}
	r := records{table: t, splitter: s, pieces: []piece{{file, t.Files[file].Start, textfile.ToEnd}}}
	defer r.close()
	total := 0
	for total < limit && ctx.Err() == nil {
		rows, err := r.next()
		if rows == 0 {
			return total, err
		}
		total += rows
		visit()
	}
	return total, ctx.Err()
}

type fileField struct{ file, field int }

// spelling returns the spelling that a file's first rows show a field to be in.
// If they show none it returns that of p, which is the first candidate.
func (t *Table) spelling(file, field int, p *cell.Parser) (cell.Spelling, error) {
	key := fileField{file, field}
	if known, ok := t.spellings.Load(key); ok {
		return known.(cell.Spelling), nil
	}
	guess, splitter := cell.GuessSpelling(p, t.Files[file].Conventions), t.Syntax.NewSplitter([]int{field})
	guess.Tolerant = t.skipsBad
	var cells cell.Cells
	_, err := t.Sample(context.Background(), file, splitter, SampleRows, func() {
		splitter.Cells(0, &cells)
		guess.AddCells(&cells)
	})
	spelling, ok := guess.Spelling()
	if !ok || err != nil {
		spelling = p.Spelling
	}
	if err == nil {
		t.spellings.Store(key, spelling)
	}
	return spelling, err
}
