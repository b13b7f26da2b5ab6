// Package corpus generates seeded text whose words are as long and as frequent as those of English.
package corpus

import (
	"bufio"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"os"
)

// A Text is an endless one, which is written a file at a time.
type Text struct {
	random *rand.Rand
	ranks  *rand.Zipf
	words  []string
	counts []int64
}

// New returns a text that draws on so many words.
func New(words int64) *Text {
	random := rand.New(rand.NewPCG(1, 2))
	return &Text{random, rand.NewZipf(random, 1.01, 2.7, uint64(words-1)), vocabulary(random, words), make([]int64, words)}
}

// Write puts the next lines in a file, until it has so many bytes.
func (t *Text) Write(path string, bytes int64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	var line []byte
	for ; bytes > 0; bytes -= int64(len(line)) {
		line = line[:0]
		for width := 40 + t.random.IntN(60); len(line) < width; {
			rank := t.ranks.Uint64()
			line = append(append(line, t.words[rank]...), ' ')
			t.counts[rank]++
		}
		line[len(line)-1] = '\n'
		_, _ = w.Write(line) // Flush returns its error
	}
	return errors.Join(w.Flush(), file.Close())
}

// Counts yields each word that has been written, and how often.
func (t *Text) Counts() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for rank, count := range t.counts {
			if count > 0 && !yield(t.words[rank], count) {
				return
			}
		}
	}
}

// vocabulary returns distinct words, the commonest first. As in English, those have two
// or three letters, and the rarest about nine, with a tail past sixteen.
func vocabulary(random *rand.Rand, size int64) (words []string) {
	const letters = "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz"
	seen := make(map[string]bool, size)
	for rank := range size {
		length := (1.5 + 0.55*math.Log(float64(rank+2))) * math.Exp(0.28*random.NormFloat64())
		var word []byte
		for len(word) < max(1, int(math.Round(length))) || seen[string(word)] {
			word = append(word, letters[random.IntN(len(letters))])
		}
		seen[string(word)], words = true, append(words, string(word))
	}
	return words
}
