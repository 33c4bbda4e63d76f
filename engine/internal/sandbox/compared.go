package sandbox

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// ComparedWith returns the strings that an expression tests a variable against, by ==, != or in.
func ComparedWith(source, variable string) []string {
	if len(source) > maxConditionSize {
		return nil // Compile refuses it
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil // Compile says why
	}
	found := comparisons{variable: variable}
	ast.Walk(&tree.Node, &found)
	return found.values
}

type comparisons struct {
	variable string
	values   []string
}

func (c *comparisons) Visit(node *ast.Node) {
	test, isBinary := (*node).(*ast.BinaryNode)
	if !isBinary || !slices.Contains([]string{"==", "!=", "in"}, test.Operator) || test.Left.String() != c.variable {
		return
	}
	operands := []ast.Node{test.Right}
	if list, isList := test.Right.(*ast.ArrayNode); isList {
		operands = list.Nodes
	}
	for _, operand := range operands {
		if text, isText := operand.(*ast.StringNode); isText {
			c.values = append(c.values, text.Value)
		}
	}
}

// Mentions reports whether an expression uses a variable.
func Mentions(source, variable string) bool {
	if len(source) > maxConditionSize || !strings.Contains(source, variable) {
		return false
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return false // Compile says why
	}
	return nil != ast.Find(tree.Node, func(node ast.Node) bool {
		identifier, isIdentifier := node.(*ast.IdentifierNode)
		return isIdentifier && identifier.Value == variable
	})
}
