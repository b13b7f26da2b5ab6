package store

import (
	"bytes"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"
)

// A seal vouches for a table's file. Its own modification time is the table's last use.
type seal struct {
	Description
	sources  string // the fingerprint of the source files
	file     string // the identity of the table's file when it was last verified
	checksum uint64 // of its contents
	verified int64  // in Unix seconds
}

const (
	sealSuffix = ".seal"
	sealFormat = "table %q\norigin %q\nrows %d\nsources %q\nfile %q\nchecksum %x\nverified %d\n"

	// A disk can damage a file and leave its identity, so even an unchanged one is
	// hashed again after this long.
	trustedFor = 7 * 24 * time.Hour
)

// text returns the seal, which ends with a checksum of its own.
func (s *seal) text() []byte {
	text := fmt.Appendf(nil, sealFormat, s.Name, s.Origin, s.Rows, s.sources, s.file, s.checksum, s.verified)
	return fmt.Appendf(text, "%x\n", xxh3.Hash(text))
}

func parseSeal(text []byte) (s seal, ok bool) {
	_, err := fmt.Fscanf(bytes.NewReader(text), sealFormat, &s.Name, &s.Origin, &s.Rows, &s.sources, &s.file, &s.checksum, &s.verified)
	if err != nil || !bytes.Equal(s.text(), text) {
		return seal{}, false
	}
	return s, true
}

// trusts reports whether a file of this identity can be used without hashing it.
func (s *seal) trusts(identity string) bool {
	return s.file == identity && time.Since(time.Unix(s.verified, 0)).Abs() < trustedFor
}
