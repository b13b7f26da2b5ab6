package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

func TestCheckInFull(t *testing.T) {
	db, err := oracle.Open("")
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	check := func(rows string) error {
		job := race.Job{Path: filepath.Join(t.TempDir(), "job")}
		require.NoError(t, os.WriteFile(job.Path, []byte("#!/bin/sh\nprintf '%s\\n' item,amount "+rows+"\n"), 0o700))
		return checkInFull(db, job, race.Query{Name: "Q", Text: "FROM (VALUES ('a', 1), ('b', 2)) t(item, amount)"})
	}
	require.NoError(t, check("b,2 a,1"))
	for _, rows := range []string{"a,1", "a,1 b,2.001", "a,1 b,", "a,1 b,2 b,2", "a,1 b,2 c,3"} {
		require.ErrorContains(t, check(rows), "want", rows)
	}
}
