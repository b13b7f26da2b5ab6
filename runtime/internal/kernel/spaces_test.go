package kernel

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMatchSpaces(t *testing.T) {
	for _, match := range []func(*[TextBlock]byte, int) (uint64, uint64){matchSpaces, matchSpacesPortable} {
		for first := range 256 {
			var block [TextBlock]byte
			var wantSpaces, wantHigh uint64
			for i := range block {
				if block[i] = byte(first + i); block[i] >= 0x80 {
					wantHigh |= 1 << i
				} else if strings.IndexByte("\t\n\v\f\r ", block[i]) >= 0 {
					wantSpaces |= 1 << i
				}
			}
			spaces, high := match(&block, TextBlock)
			require.Equal(t, wantHigh, high)
			require.Equal(t, wantSpaces, spaces&^high)
		}
	}
}
