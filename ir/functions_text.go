package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/unitext"
)

var textFunctions = []*function{
	define("length len char_length character_length", "The number of characters (code points).", total(fn.Length)),
	define("lower lcase", "The text in lower case.", total(fn.Lower)),
	define("upper ucase", "The text in upper case.", total(fn.Upper)),
	define("concat", "Joins its arguments as text, leaving out NULLs.", rule(concat, Varchar, anyType).repeated()),
	define("concat_ws", "Joins the later arguments as text with the first between them, leaving out NULLs.",
		rule(concatWithSeparator, Varchar, Varchar, anyType).repeated()),
	define("substring substr", "The text from a position on, or so many characters of that. Positions count from 1, and negative ones from the end.",
		total(fn.SubstringFrom), total(fn.Substring)),
	define("left", "The first n characters, or all but the last -n.", total(fn.Left)),
	define("right", "The last n characters, or all but the first -n.", total(fn.Right)),
	define("trim", "Removes spaces, or any of the given characters, from both ends.", total(fn.Trim), total(fn.TrimChars)),
	define("ltrim", "Removes spaces, or any of the given characters, from the start.", total(fn.TrimLeft), total(fn.TrimLeftChars)),
	define("rtrim", "Removes spaces, or any of the given characters, from the end.", total(fn.TrimRight), total(fn.TrimRightChars)),
	define("replace", "Changes each occurrence of the second text in the first to the third.", checked(fn.Replace)),
	define("repeat", "So many copies of the text.", checked(fn.Repeat)),
	define("reverse", "The text backwards, with each letter's accents kept in place.", total(unitext.Reverse)),
	define("lpad", "Cuts the text to a length, or brings it there by repeating the padding before it.", checked(fn.PadLeft)),
	define("rpad", "Cuts the text to a length, or brings it there by repeating the padding after it.", checked(fn.PadRight)),
	define("strpos instr position", "Where the second text first occurs in the first, counting from 1, or 0.", total(fn.Position)),
	define("contains", "Whether the second text occurs in the first.", total(fn.Contains)),
	define("starts_with prefix", "Whether the first text starts with the second.", total(fn.StartsWith)),
	define("ends_with suffix", "Whether the first text ends with the second.", total(fn.EndsWith)),
	define("split_part", "Splits the text at a separator and gives field n, counting from 1, or from the end if n is negative.", total(fn.SplitPart)),
	define("ascii", "The code point of the first character, or 0.", total(fn.ASCII)),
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

// joinTexts makes a balanced tree, in which each byte is copied few times.
func joinTexts(texts ...Expr) Expr {
	if len(texts) == 1 {
		return texts[0]
	}
	half := (len(texts) + 1) / 2
	s := site{name: "||", args: []Expr{joinTexts(texts[:half]...), joinTexts(texts[half:]...)}}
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
	all, err := joinPresent(s.args[1:], func(text Expr) Expr { return joinTexts(separator, text) })
	if err != nil {
		return nil, err
	}
	return s.with(all, separator).call(Func{Impl: fn.DropPrefix, Total: true}, Varchar), nil
}
