package sandbox

import (
	"fmt"
	"regexp"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/typejig/typejig/internal/pattern"
)

// A condition has no loops, so its size bounds its work. It runs for each column.
const (
	maxConditionSize = pattern.MaxSize
	maxListItems     = 10_000 // made in one evaluation, as by 1..9
	maxBuiltPattern  = 1000   // the size of a pattern that is compiled at each evaluation

	// variableSize stands for the unknown length of a variable's text.
	variableSize = 16
)

var errConditionTooLarge = fmt.Errorf(
	"it is too large (the limit is a size of %d); split it, or simplify its lets and patterns", maxConditionSize)

// ConditionSize estimates what an expression compiles to, with each let written
// out where it is used. It stops counting soon after the size that Compile refuses.
func ConditionSize(source string) int {
	if source == "" || len(source) > maxConditionSize {
		return len(source)
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return len(source) // Compile says why
	}
	s := sizer{lets: map[string][]ast.Node{}}
	ast.Find(tree.Node, func(node ast.Node) bool {
		if let, isLet := node.(*ast.VariableDeclaratorNode); isLet {
			s.lets[let.Name] = append(s.lets[let.Name], let.Value)
		}
		return false
	})
	ast.Walk(&tree.Node, &s)
	return max(len(source), s.size)
}

type sizer struct {
	lets map[string][]ast.Node
	size int
}

func (s *sizer) Visit(node *ast.Node) {
	s.size++
	if s.size > maxConditionSize {
		return
	}
	switch n := (*node).(type) {
	case *ast.StringNode:
		s.size += len(n.Value)
	case *ast.IdentifierNode:
		s.size += variableSize
		for _, value := range s.lets[n.Value] {
			ast.Walk(&value, s)
		}
	case *ast.BinaryNode:
		if n.Operator == "matches" {
			s.addSearch(n)
		}
	}
}

// addSearch counts the pattern once for each variable's worth of text that it searches.
func (s *sizer) addSearch(search *ast.BinaryNode) {
	patternSize := maxBuiltPattern
	if literal, isLiteral := search.Right.(*ast.StringNode); isLiteral {
		patternSize = pattern.RegexpSize(literal.Value)
	}
	sizeBefore := s.size
	ast.Walk(&search.Left, s)
	s.size += patternSize * max((s.size-sizeBefore)/variableSize, 1)
}

// builtPatterns sends each matches whose pattern is no literal through matchBuilt.
type builtPatterns struct{}

func (builtPatterns) Visit(node *ast.Node) {
	search, isBinary := (*node).(*ast.BinaryNode)
	if !isBinary || search.Operator != "matches" {
		return
	}
	if _, isLiteral := search.Right.(*ast.StringNode); !isLiteral {
		callee := &ast.IdentifierNode{Value: "matches"}
		ast.Patch(node, &ast.CallNode{Callee: callee, Arguments: []ast.Node{search.Left, search.Right}})
	}
}

func matchBuilt(args ...any) (any, error) {
	text, expression := args[0].(string), args[1].(string)
	if pattern.RegexpSize(expression) > maxBuiltPattern {
		return nil, fmt.Errorf("the pattern it builds is too large (the limit is a size of %d); write it as one string",
			maxBuiltPattern)
	}
	return regexp.MatchString(expression, text)
}
