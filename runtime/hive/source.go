package hive

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// partitionBytes is about how much of a group one task reads.
const partitionBytes = 8 << 20

// Open is Format.Open, but a field that is named like a key gets the folder's value. No
// file of such a table is opened before its rows are wanted.
func Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	inner := *t
	var keys []key
	keys, inner.Options = keysOf(files, t.Options)
	keys = slices.DeleteFunc(keys, func(k key) bool { return fieldNamed(t.Fields, k.name) < 0 })
	if len(files) == 0 {
		return new(source), nil
	}
	for _, field := range t.Fields {
		if field.Level > 0 && !slices.ContainsFunc(keys, func(k key) bool { return t.Fields[fieldNamed(t.Fields, k.name)].Name == field.Name }) {
			return nil, missingKey(t, files, field)
		}
	}
	if len(keys) == 0 {
		return t.Format.Open(ctx, &inner, files, each)
	}
	inner.Fields, inner.Partial = slices.Clone(t.Fields), true
	s := &source{ctx: ctx, table: &inner}
	for i, file := range files {
		if i == 0 || slices.ContainsFunc(keys, func(k key) bool { return k.levels[i] != k.levels[i-1] }) {
			g := &group{values: map[int]*column.Vector{}}
			for _, k := range keys {
				field := fieldNamed(t.Fields, k.name)
				v, err := k.levels[i].Vector(t.Fields[field])
				if err != nil {
					return nil, fmt.Errorf("%s: %w", file.Path, err)
				}
				v.Encoding, v.DictionaryID = column.Dictionary, column.NewDictionaryID()
				g.values[field], inner.Fields[field].Unsupported = &v, "a folder's name"
			}
			s.groups = append(s.groups, g)
		}
		g := s.groups[len(s.groups)-1]
		g.files, g.bytes = append(g.files, file), g.bytes+file.Size
	}
	for _, g := range s.groups {
		g.shares = int(g.bytes/partitionBytes) + 1
		for i := range g.shares {
			s.shares = append(s.shares, share{g, i})
		}
	}
	return s, nil
}

func missingKey(t *table.Table, files []table.File, field table.Field) error {
	lacks := func(f table.File) bool {
		return !slices.ContainsFunc(Levels(f.Path), func(l Level) bool { return fieldNamed([]table.Field{field}, l.Key) == 0 })
	}
	folder, _ := storage.Split(files[max(0, slices.IndexFunc(files, lacks))].Path)
	return fmt.Errorf("%s: table %s is partitioned by %s, but the files here are in no folder named %[3]s=VALUE", folder, t.Name, field.Name)
}

// A group is neighbouring files that have the same values.
type group struct {
	files  []table.File
	bytes  int64
	values map[int]*column.Vector // by field: a dictionary of one entry
	shares int

	mu     sync.Mutex
	opened table.Source
}

// A share is a partition. Their number must be known before the format has cut up the
// group, so each takes a part of whatever partitions that makes.
type share struct {
	*group
	index int
}

type source struct {
	ctx    context.Context
	table  *table.Table
	groups []*group
	shares []share
}

func (s *source) open(g *group) (_ table.Source, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.opened == nil {
		opened, err := s.table.Format.Open(s.ctx, s.table, g.files, table.InTurn)
		if err != nil {
			return nil, err
		}
		g.opened = opened
	}
	return g.opened, nil
}

func (s *source) Partitions() int { return len(s.shares) }

// EstimateRows goes by the middle of the table.
func (s *source) EstimateRows() int64 {
	if len(s.shares) == 0 {
		return 0
	}
	var bytes int64
	for _, g := range s.groups {
		bytes += g.bytes
	}
	middle := s.shares[len(s.shares)/2].group
	opened, err := s.open(middle)
	if err != nil {
		return bytes / 100
	}
	return int64(float64(opened.EstimateRows()) * float64(bytes+1) / float64(middle.bytes+1))
}

// Constants implements table.Prunable.
func (s *source) Constants(partition int, fields []int) []column.Vector {
	vectors := make([]column.Vector, len(fields))
	for i, field := range fields {
		if v := s.shares[partition].values[field]; v != nil {
			vectors[i] = repeat(v, 1)
		} else {
			vectors[i].Pending = true
		}
	}
	return vectors
}

func (s *source) Read(partition int, fields []int) (table.Reader, error) {
	p := s.shares[partition]
	opened, err := s.open(p.group)
	if err != nil {
		return nil, err
	}
	r := &reader{values: p.values, fields: fields, batch: column.Batch{Columns: make([]column.Vector, len(fields))}}
	var inFiles []int
	for _, field := range fields {
		if r.places = append(r.places, len(inFiles)); p.values[field] == nil {
			inFiles = append(inFiles, field)
		}
	}
	n := opened.Partitions()
	r.Reader, r.batch.Load = table.ReadRun(opened, p.index*n/p.shares, (p.index+1)*n/p.shares, inFiles), r.load
	return r, nil
}

// A reader adds the values of a group to the batches of its files.
type reader struct {
	table.Reader
	values map[int]*column.Vector
	fields []int
	places []int // of each column among those of inner, if it is there

	inner *column.Batch
	batch column.Batch
}

func (r *reader) Next() (_ *column.Batch, err error) {
	if r.inner, err = r.Reader.Next(); r.inner == nil {
		return nil, err
	}
	r.batch.Rows = r.inner.Rows
	for i, field := range r.fields {
		if v := r.values[field]; v != nil {
			r.batch.Columns[i] = repeat(v, r.inner.Rows)
		} else {
			r.batch.Columns[i] = r.inner.Columns[r.places[i]]
		}
	}
	return &r.batch, nil
}

func (r *reader) load(i int) error {
	err := r.inner.Load(r.places[i])
	r.inner.Columns[r.places[i]].Pending = err != nil
	r.batch.Columns[i] = r.inner.Columns[r.places[i]]
	return err
}

var (
	zeros [column.MaxBatchRows]uint8
	trues = sync.OnceValue(func() []bool { return slices.Repeat([]bool{true}, column.MaxBatchRows) })
)

func repeat(v *column.Vector, rows int) column.Vector {
	repeated := *v
	if repeated.Codes.U8 = zeros[:rows]; v.Nulls != nil {
		repeated.Nulls = trues()[:rows]
	}
	return repeated
}
