package remote

import (
	"context"
	"slices"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/internal/travel"
)

// This file brings home what tasks have counted, and what their workers have cached.

// A tallyNumber is the luggage, within a report, of a tally of the same program.
type tallyNumber int

type talliesKey struct{}

func (n tallyNumber) Unpack(ctx context.Context) (any, error) {
	return ctx.Value(talliesKey{}).([]travel.Tally)[n], nil
}

func packReport(tallies []travel.Tally, report any) ([]byte, error) {
	return (&ship.Encoder{Pack: func(pointer any) (travel.Luggage, error) {
		if tally, ok := pointer.(travel.Tally); ok && slices.Contains(tallies, tally) {
			return tallyNumber(slices.Index(tallies, tally)), nil
		}
		return nil, nil
	}}).Append(nil, report)
}

func (rec *record) merge(ctx context.Context, r report) error {
	body, _, err := ship.Decode(context.WithValue(ctx, talliesKey{}, rec.tallies), r.Body)
	if err == nil {
		rec.tallies[r.Tally].Merge(body)
	}
	return err
}

func (d *Driver) absorb(ctx context.Context, y *yield) error {
	for _, r := range y.Reports {
		if rec := d.find(r.Program); rec != nil {
			if err := rec.merge(ctx, r); err != nil {
				return err
			}
		}
	}
	for id, partitions := range y.Holds {
		if rec := d.find(id); rec != nil {
			rec.mu.Lock()
			for _, partition := range partitions {
				rec.holders[partition] = y.Worker
			}
			rec.mu.Unlock()
		}
	}
	return nil
}

// survey adds what the tallies of a program and its ancestors say, and what of those is cached.
func (y *yield) survey(l *loaded, met map[*loaded]bool) error {
	if l == nil || met[l] {
		return nil
	}
	met[l] = true
	for i, tally := range l.tallies {
		if news := tally.Report(); news != nil {
			body, err := packReport(l.tallies, news)
			if err != nil {
				return err
			}
			y.Reports = append(y.Reports, report{l.id, i, body})
		}
	}
	for _, parent := range l.parents {
		if parent.isCache() && parent.rdd.Status().Persisted {
			y.Holds[parent.ID] = parent.rdd.Kept()
		}
		if err := y.survey(parent.ifLoaded(), met); err != nil {
			return err
		}
	}
	return nil
}
