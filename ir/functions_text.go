package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/coding"
	"github.com/rddc/rddc/runtime/fn/unitext"
	"github.com/rddc/rddc/runtime/value"
)

var textFunctions = []*function{
	define("length len char_length character_length", "The number of characters (code points).", total(fn.Length)),
	define("lower lcase", "The text in lower case.", total(fn.Lower)),
	define("upper ucase", "The text in upper case.", total(fn.Upper)),
	define("concat", "Joins its arguments as text, leaving out NULLs. Spark's is `||`.", rule(concat, Varchar, anyType).repeated()),
	define("concat_ws", "Joins the later arguments, or the elements of those that are lists, as text with the first between them, leaving out NULLs.",
		rule(concatWithSeparator, Varchar, Varchar, anyType).repeated()),
	define("substring substr", "The text from a position on, or the first `n` characters of that. Positions count from 1, and negative ones from the end.",
		total(fn.SubstringFrom), total(fn.Substring)),
	define("left", "The first n characters, or all but the last -n.", total(fn.Left)),
	define("right", "The last n characters, or all but the first -n.", total(fn.Right)),
	define("trim btrim", "Removes spaces, or any of the given characters, from both ends.", total(fn.Trim), total(fn.TrimChars)),
	define("ltrim", "Removes spaces, or any of the given characters, from the start.", total(fn.TrimLeft), total(fn.TrimLeftChars)),
	define("rtrim", "Removes spaces, or any of the given characters, from the end.", total(fn.TrimRight), total(fn.TrimRightChars)),
	define("replace", "Changes each occurrence of the second text in the first to the third.", checked(fn.Replace)),
	define("repeat", "`n` copies of the text.", checked(fn.Repeat)),
	define("reverse", "The text backwards, with each letter's accents kept in place.", total(unitext.Reverse)),
	define("lpad", "Cuts the text to a length, or brings it there by repeating the padding, or a space, before it.",
		checked(fn.PadLeft).given(2, " "), checked(fn.PadLeft)),
	define("rpad", "The same with the padding after it.", checked(fn.PadRight).given(2, " "), checked(fn.PadRight)),
	define("strpos instr position", "Where the second text first occurs in the first, counting from 1, or 0.", total(fn.Position)),
	define("contains", "Whether the second text occurs in the first.", total(fn.Contains)),
	define("starts_with prefix startswith ^@", "Whether the first text starts with the second.", total(fn.StartsWith)),
	define("ends_with suffix endswith", "Whether the first text ends with the second.", total(fn.EndsWith)),
	define("split_part", "Splits the text at a separator and gives field n, counting from 1, or from the end if n is negative.", total(fn.SplitPart)),
	define("string_split str_split split string_to_array", "The list of the texts between the separators. An empty one splits into characters. "+
		"In Spark the separator is a pattern: there, see `regexp_split_to_array`.", rule(split, listOfTexts, Varchar, Varchar)),
	define("ascii", "The code point of the first character, or 0.", total(fn.ASCII)),
	define("unicode ord", "The same, or -1.", total(fn.CodePoint)),
	define("chr char", "The character with a code point.", checked(coding.Char)),
	define("strlen", "The number of bytes.", total(fn.Bytes)),
	define("bit_length", "The number of bits.", total(fn.Bits)),
	define("length_grapheme", "The number of characters as a reader sees them.", total(unitext.Graphemes)),
	define("strip_accents", "The text without its accents.", total(unitext.StripAccents)),
	define("nfc_normalize", "The text in Unicode's Normalization Form C.", total(unitext.Compose)),
	define("translate", "Changes each character of the second text to the one at its place in the third, or drops it if there is none.",
		rule(translate, Varchar, Varchar, Varchar, Varchar)),
	define("overlay", "Puts the second text in place of `n` characters from a position on; by default, as many as it has. "+
		"Also `OVERLAY(a PLACING b FROM i FOR n)`.", checked(fn.OverlayAll), checked(fn.Overlay)),
	define("initcap", "Puts each word in lower case after a capital, as in Spark.", total(fn.InitCap)),
	define("locate", "Where the first text occurs in the second, from a position on, as in Spark.", total(fn.Locate).given(2, int32(1)), total(fn.Locate)),
	define("substring_index", "What precedes the n-th separator, or follows the -n-th from the end, as in Spark.", total(fn.SubstringIndex)),
	define("find_in_set", "Which item of the second text, between its commas, is the first text, as in Spark.", total(fn.FindInSet)),
	define("space", "`n` spaces.", checked(fn.Repeat).given(0, " ")),
}

const similarityIntro = "As in DuckDB, these compare bytes. The product of two lengths may be at most 2^32."

var similarityFunctions = []*function{
	define("levenshtein editdist3", "How many insertions, deletions and changes turn one text into the other.", checked(fn.Levenshtein)),
	define("damerau_levenshtein", "The same with swaps of neighbours.", checked(fn.DamerauLevenshtein)),
	define("hamming mismatches", "In how many places two texts of one length differ.", checked(fn.Hamming)),
	define("jaccard", "The share of the bytes in either text that are in both.", checked(fn.Jaccard)),
	define("jaro_similarity", "The Jaro similarity, from 0 to 1.", checked(fn.Jaro)),
	define("jaro_winkler_similarity", "The same with a bonus for a common start.", checked(fn.JaroWinkler)),
}

var listOfTexts = value.ListOf(Varchar)

// split leaves the text whole for a separator that is NULL, as DuckDB does. No text has that byte.
func split(s site) (Expr, error) {
	separator := s.args[1]
	if MayBeNull(separator, ColumnSet{}) {
		separator = &Coalesce{[]Expr{separator, textConst("\xff")}}
	}
	return s.with(s.args[0], separator).call(Func{Impl: fn.Split}, listOfTexts), nil
}

func translate(s site) (Expr, error) {
	pair := Rewrite(s.with(s.args[1:]...).call(Func{Impl: fn.PairTexts}, Varchar), Fold)
	return s.with(s.args[0], pair).call(Func{Impl: fn.Translate, Prepare: fn.CompileTranslation}, Varchar), nil
}

func concatenate(s site) (Expr, error) {
	texts, err := castAll(s.args, Varchar)
	if err != nil {
		return nil, err
	}
	if s.args[0].Type() == Unknown || s.args[1].Type() == Unknown {
		return Null(Unknown), nil
	}
	return joinTexts(texts...), nil
}

// A chain of concatenations grows its text in place, unless other texts are made in between.
const maxChainedTexts = 12

// joinTexts makes a balanced tree of short chains, in which each byte is copied few times.
func joinTexts(texts ...Expr) Expr {
	if len(texts) == 1 {
		return texts[0]
	}
	cut := len(texts) - 1
	if len(texts) > maxChainedTexts {
		cut = len(texts) / 2
	}
	s := site{name: "||", args: []Expr{joinTexts(texts[:cut]...), joinTexts(texts[cut:]...)}}
	return s.call(Func{Impl: fn.Concat}, Varchar)
}

// joinPresent joins what each makes of the arguments that are not NULL.
func joinPresent(args []Expr, each func(text Expr) Expr) (Expr, error) {
	texts, err := castAll(args, Varchar)
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		texts[i] = &Coalesce{[]Expr{each(text), textConst("")}}
	}
	return joinTexts(texts...), nil
}

func concat(s site) (Expr, error) { return joinPresent(s.args, func(text Expr) Expr { return text }) }

// concatWithSeparator puts the separator before every text, and takes the first one off again.
func concatWithSeparator(s site) (Expr, error) {
	separator := s.args[0]
	if err := s.with(separator).checkCopies(len(s.args)); err != nil {
		return nil, err
	}
	parts := slices.Clone(s.args[1:])
	for i, part := range parts {
		if part.Type().Kind == value.List {
			var err error
			if parts[i], err = s.resolve("list_string_agg", part, separator); err != nil {
				return nil, err
			}
		}
	}
	all, err := joinPresent(parts, func(text Expr) Expr { return joinTexts(separator, text) })
	if err != nil {
		return nil, err
	}
	return s.with(all, separator).call(Func{Impl: fn.DropPrefix, Total: true}, Varchar), nil
}
