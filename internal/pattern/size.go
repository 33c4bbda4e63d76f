package pattern

import "regexp/syntax"

// MaxSize is the largest size that one regular expression may have.
const MaxSize = 100_000

// Size estimates what a pattern compiles to. A glob is not compiled, and has the size 0.
func Size(p string) int {
	if !isRegexp(p) {
		return 0
	}
	return RegexpSize(p[1 : len(p)-1])
}

// RegexpSize estimates the instructions of a regular expression without
// compiling it: x{1000} has about 2000. It is at least the length of the text.
func RegexpSize(expression string) int {
	if len(expression) > MaxSize {
		return len(expression)
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return len(expression) // compiling says why
	}
	return max(len(expression), instructions(tree)+classSize(tree))
}

// RegexpStates estimates the most states that a search can be in at once, which is its work for a byte of text.
func RegexpStates(expression string) int {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return 0
	}
	return instructions(tree)
}

func instructions(tree *syntax.Regexp) int {
	count := 1
	for _, sub := range tree.Sub {
		count += instructions(sub)
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune)
	case syntax.OpRepeat:
		return count * max(tree.Min, tree.Max, 1)
	}
	return count
}

// classSize counts the tables behind classes such as \pL, which repeats share.
func classSize(tree *syntax.Regexp) int {
	const runesPerInstruction = 10
	size := len(tree.Rune) / runesPerInstruction
	for _, sub := range tree.Sub {
		size += classSize(sub)
	}
	return size
}
