package ir

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn/regex"
)

const regexpIntro = "Patterns have [RE2's syntax](https://github.com/google/re2/wiki/Syntax), and the search for each match takes linear time. " +
	"A last argument may give options as a constant: `i` ignores case, `s` lets `.` match a line end, and `l` takes the pattern literally."

var regexpFunctions = []*function{
	define("regexp_matches regexp_like", "Whether the pattern matches some part of the text. Also `text ~ pattern` and `RLIKE`.",
		searching(regex.Match, regex.Compile, "")...),
	define("~*", "`regexp_matches` with the option `i`.", ignoringCase),
	define("!~", "The opposite of `regexp_matches`.", matching.negated()),
	define("!~*", "The opposite of `~*`.", ignoringCase.negated()),
	define("regexp_full_match", "Whether the pattern matches all of the text. Also `text SIMILAR TO pattern`.",
		searching(regex.Match, regex.CompileWhole, "")...),
	define("regexp_extract", "The first match, or the group of it that a constant from 0 to 9 numbers. If there is none, "+
		"the empty text, or with the option `k` the whole. Spark's default group is 1, but here it is 0. With a constant list of names, the struct of the groups.",
		extracting[0].given(2, int32(0)), extracting[1].given(2, int32(0)), extracting[0], extracting[1],
		rule(namedGroups, anyStruct, Varchar, Varchar, anyList), rule(namedGroups, anyStruct, Varchar, Varchar, anyList, Varchar)),
	define("regexp_replace", "Changes the first match to the third text, in which `\\0` to `\\9` stand for groups. "+
		"With the option `g` it changes all, as Spark does without.", searching(regex.Replace, regex.Compile, "g")...),
	define("regexp_extract_all", "The list of all matches, or of a group of each.", extractingAll[0].given(2, int32(0)), extractingAll[0], extractingAll[1]),
	define("regexp_split_to_array string_split_regex str_split_regex", "The list of the texts between the matches. `regexp_split_to_table` unnests it.",
		searchingFor(listOfTexts, regex.Split, regex.Compile, "")...),
	define("regexp_count", "The number of matches, as in Spark.", searching(regex.Count, regex.Compile, "")...),
	define("regexp_escape", "The pattern that matches just the text.", checked(regex.Escape)),
}

var (
	extracting    = searching(regex.Extract, regex.Compile, "k")
	extractingAll = searchingFor(listOfTexts, regex.ExtractAll, regex.Compile, "")
	matching      = another("regexp_matches", Boolean, Varchar, Varchar)
	ignoringCase  = another("regexp_matches", Boolean, Varchar, Varchar, Varchar).given(2, "i")
)

func namedGroups(s site) (Expr, error) {
	names, ok := constantTexts(s.args[2])
	if !ok {
		return nil, typeErrorf("the names of the groups must be a constant list of texts")
	}
	groups := make([]Expr, len(names))
	err := s.checkCopies(1 + len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		groups[i], err = s.resolve(s.name, slices.Concat(s.args[:2], []Expr{&Const{T: Integer, Value: int32(i + 1)}}, s.args[3:])...)
	}
	if err != nil {
		return nil, err
	}
	all, err := s.structOf(names, groups)
	if err != nil {
		return nil, err
	}
	return If(&IsNull{s.args[0]}, Null(all.Type()), all), nil
}

type regexpCompiler = func(pattern, options string) *regex.Regexp

// searching returns the overloads, without options and with them, of a Go function
// whose last parameter is a pattern. In SQL the pattern comes second.
func searching(impl any, compile regexpCompiler, ownOptions string) []overload {
	return searchingFor(sqlTypeOf(reflect.TypeOf(impl).Out(0)), impl, compile, ownOptions)
}

// searchingFor is searching for a result whose Go type does not tell its SQL type.
func searchingFor(result Type, impl any, compile regexpCompiler, ownOptions string) []overload {
	f := Func{Impl: impl, Prepare: compile}
	o := direct(f)
	o.result = result
	count := len(o.params)
	bind := func(s site) (Expr, error) {
		options, err := regexpOptions(s.with(s.args[count:]...), ownOptions)
		if err != nil {
			return nil, err
		}
		text, pattern, rest := s.args[0], s.args[1], s.args[2:count]
		if len(rest) > 0 && rest[0].Type() == Integer && !isGroup(rest[0]) {
			return nil, typeErrorf("the group of %s must be a constant from 0 to %d", s.name, regex.MaxGroup)
		}
		f := f
		if source, ok := constantText(pattern); ok {
			if err := refusing(func() { checkReplacement(compile(source, options), rest) }); err != nil {
				return nil, err
			}
			pattern, f.Total = textConst(source), s.name != "regexp_replace" && result != listOfTexts
		}
		return s.with(slices.Concat([]Expr{text}, rest, []Expr{pattern})...).call(f, o.result, options), nil
	}
	params := slices.Concat([]Type{Varchar, Varchar}, o.params[1:count-1])
	return []overload{rule(bind, o.result, params...), rule(bind, o.result, append(slices.Clip(params), Varchar)...)}
}

// regexpOptions returns the options that are the site's argument, if it has one.
func regexpOptions(s site, own string) (string, error) {
	if len(s.args) == 0 {
		return "", nil
	}
	options, ok := constantText(s.args[0])
	if !ok {
		return "", typeErrorf("the options of %s must be a constant", s.name)
	}
	for _, option := range options {
		if !strings.ContainsRune("cilmnps \t\n"+own, option) {
			return "", typeErrorf("%s has no option %q", s.name, option).hintf("its options are the letters cilmnps%s", own)
		}
	}
	return options, nil
}

func isGroup(e Expr) bool {
	c, ok := constant(e)
	if !ok {
		return false
	}
	n, ok := c.Int64()
	return ok && 0 <= n && n <= regex.MaxGroup
}

func checkReplacement(re *regex.Regexp, args []Expr) {
	for _, arg := range args {
		if replacement, ok := constantText(arg); ok {
			re.CheckReplacement(replacement)
		}
	}
}
