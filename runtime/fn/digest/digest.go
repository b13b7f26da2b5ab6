// Package digest holds SQL's checksums and cryptographic hashes.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

func inHex(b *fn.Buffer, sum []byte) string {
	return b.Finish(hex.AppendEncode(b.Start(2*len(sum)), sum))
}

// MD5 returns that hash of s in hexadecimal.
func MD5(b *fn.Buffer, s string) string {
	sum := md5.Sum(mem.TextBytes(s))
	return inHex(b, sum[:])
}

// MD5Half returns the first or the second eight bytes of the hash, read from the lowest.
func MD5Half(s string, half int) value.Int128 {
	sum := md5.Sum(mem.TextBytes(s))
	return value.Int128{Lo: binary.LittleEndian.Uint64(sum[8*half:])}
}

// SHA1 returns that hash of s in hexadecimal.
func SHA1(b *fn.Buffer, s string) string {
	sum := sha1.Sum(mem.TextBytes(s))
	return inHex(b, sum[:])
}

// SHA2 returns the hash of so many bits in hexadecimal, or NULL if there is none. 0 means 256.
func SHA2(b *fn.Buffer, s string, bits int32) (string, bool) {
	switch bits {
	case 224:
		sum := sha256.Sum224(mem.TextBytes(s))
		return inHex(b, sum[:]), true
	case 0, 256:
		return SHA256(b, s), true
	case 384:
		sum := sha512.Sum384(mem.TextBytes(s))
		return inHex(b, sum[:]), true
	case 512:
		sum := sha512.Sum512(mem.TextBytes(s))
		return inHex(b, sum[:]), true
	}
	return "", false
}

// SHA256 returns that hash of s in hexadecimal.
func SHA256(b *fn.Buffer, s string) string {
	sum := sha256.Sum256(mem.TextBytes(s))
	return inHex(b, sum[:])
}

// CRC32 returns the IEEE checksum of s.
func CRC32(s string) int64 { return int64(crc32.ChecksumIEEE(mem.TextBytes(s))) }
