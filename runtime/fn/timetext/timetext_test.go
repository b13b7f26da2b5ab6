package timetext

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

func TestFormatsAgreeWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for goLayout, layouts := range map[string][2]*Layout{
		"2006-01-02T15:04:05.000000":            {CompileStrptime("%Y-%m-%dT%H:%M:%S.%f"), CompileReadingPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSS")},
		"Mon Jan 2 2006 3:4:5.000000 PM":        {CompileStrptime("%a %b %-d %Y %-I:%-M:%-S.%f %p"), CompileReadingPattern("E MMM d y h:m:s.SSSSSS a")},
		"Monday, January 02 2006 150405.000000": {CompileStrptime("%A, %B %d %Y %H%M%S.%f"), CompileReadingPattern("EEEE, MMMM dd yyyy HHmmss.SSSSSS")},
		"2006'002 15:04:05.000000":              {CompileStrptime("%Y'%j %X.%f"), CompileReadingPattern("yyyy''DDD HH:mm:ss.SSSSSS")},
	} {
		for range 1000 {
			m := value.Micros(r.Int64N(2e17) - 2e16)
			for _, l := range layouts {
				text := Format(new(fn.Buffer), m, l)
				require.Equal(t, m.Time().Format(goLayout), text)
				require.Equal(t, m, Parse(text, l))
			}
		}
	}
}

func FuzzLayout(f *testing.F) {
	f.Add("%Y-%-m-%d %I%p", "2024-2-29 12am")
	f.Add("yy'x'D SSSSSSSSS", "24x366 123456789")
	f.Fuzz(func(t *testing.T, format, s string) {
		for _, compile := range []func(string) *Layout{CompileStrptime, CompileReadingPattern} {
			func() {
				defer func() {
					if p := recover(); p != nil {
						require.Implements(t, (*fn.Error)(nil), p)
					}
				}()
				l := compile(format)
				m := Parse(s, l)
				require.InDelta(t, 5000, m.Time().Year(), 5000)
				Format(new(fn.Buffer), m, l)
			}()
		}
	})
}

func TestStencilAgreesWithReading(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, l := range []*Layout{CompileStrptime("%d/%m/%Y %X"), CompileStrptime("%Y%m%d"), CompileReadingPattern("yyyy-M-d'é'HH")} {
		require.NotEmpty(t, l.stencil.text)
		plain := &Layout{source: l.source, items: l.items, strict: l.strict}
		for range 5000 {
			text := []byte(Format(new(fn.Buffer), value.Micros(r.Int64N(2e15)), l))
			text[r.IntN(len(text))] = "0123456789:/ \x80\xff"[r.IntN(15)]
			want, wantOK := TryParse(string(text), plain)
			got, ok := TryParse(string(text), l)
			require.Equal(t, []any{want, wantOK}, []any{got, ok}, "%q", text)
		}
	}
}
