package sandbox

import (
	"regexp"
	"slices"
	"strconv"
	"text/template/parse"
)

// instrument makes a template report to the meter, as text/template has no
// hooks for built-in functions, methods or loops. It adds these calls:
//
//   - _step at the start of the template and of each loop body, with the work of its words;
//   - _weigh on each operand and each result;
//   - _nest around each call of a template.
func instrument(tree *parse.Tree) { new(rewriter).body(tree.Root, nil) }

// hookTraces matches what instrument adds to the text that an error quotes.
var hookTraces = regexp.MustCompile(`\(_weigh ([^ ()]+)\)| \| _weigh|at <_weigh>: |\b_(printf?|cat)\b`)

func withoutHooks(message string) string { return hookTraces.ReplaceAllString(message, "$1$2") }

type rewriter struct {
	// work is that of one run of the current body, if it took every branch.
	work      int
	depth     int
	variables int
}

func (r *rewriter) body(list *parse.ListNode, loopVariables []*parse.VariableNode) {
	outerWork := r.work
	r.work = nodeWork
	r.list(list)
	var operands []parse.Node
	for _, variable := range loopVariables {
		operands = append(operands, r.operand(variable))
	}
	list.Nodes = slices.Insert(list.Nodes, 0, hookAction("_step", r.work, list.Pos, operands...))
	r.work = outerWork
}

func (r *rewriter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	r.depth++
	var nodes []parse.Node
	for _, node := range list.Nodes {
		r.statement(node)
		if at := node.Position(); node.Type() == parse.NodeTemplate {
			nodes = append(nodes, hookAction("_nest", r.depth, at), node, hookAction("_nest", -r.depth, at))
		} else {
			nodes = append(nodes, node)
		}
	}
	list.Nodes = nodes
	r.depth--
}

func (r *rewriter) statement(node parse.Node) {
	r.work += nodeWork
	switch n := node.(type) {
	case *parse.ActionNode:
		if extendsVariable(n.Pipe) {
			r.extension(n.Pipe)
		} else {
			r.pipe(n.Pipe)
		}
	case *parse.TemplateNode:
		r.work += len(n.Name)
		r.pipe(n.Pipe)
	case *parse.IfNode:
		r.branch(&n.BranchNode)
	case *parse.WithNode:
		r.branch(&n.BranchNode)
	case *parse.RangeNode:
		r.pipe(n.Pipe)
		r.body(n.List, n.Pipe.Decl)
		r.list(n.ElseList)
	}
}

func (r *rewriter) branch(n *parse.BranchNode) {
	r.pipe(n.Pipe)
	r.list(n.List)
	r.list(n.ElseList)
}

func (r *rewriter) pipe(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	r.variables += len(pipe.Decl)
	r.work += len(pipe.Decl) * r.variables // an assignment searches them
	var commands []*parse.CommandNode
	for _, command := range pipe.Cmds {
		r.count(command.Args[0])
		for i := 1; i < len(command.Args); i++ {
			command.Args[i] = r.operand(command.Args[i])
		}
		commands = append(commands, command, hookCall("_weigh", command.Pos))
	}
	pipe.Cmds = commands
}

// count adds the work of a word, and rewrites the pipelines within it.
func (r *rewriter) count(word parse.Node) {
	r.work += nodeWork
	switch n := word.(type) {
	case *parse.PipeNode:
		r.pipe(n)
	case *parse.ChainNode:
		r.count(n.Node)
		r.work += nodeWork * len(n.Field)
	case *parse.VariableNode:
		r.work += r.variables + len(n.String())
	default:
		r.work += len(n.String())
	}
}

func (r *rewriter) operand(word parse.Node) parse.Node {
	r.count(word)
	switch word.Type() {
	case parse.NodeVariable, parse.NodeField, parse.NodeDot, parse.NodeChain:
		return pipeOf(hookCall("_weigh", word.Position(), word))
	}
	return word
}

// extendsVariable reports whether a pipeline is like $list = print $list ", " .Name.
// Each turn of a loop copies the whole text then, but keeps only what it adds.
func extendsVariable(pipe *parse.PipeNode) bool {
	if !pipe.IsAssign || len(pipe.Cmds) != 1 {
		return false
	}
	function, isFunction := pipe.Cmds[0].Args[0].(*parse.IdentifierNode)
	return isFunction && slices.Contains([]string{"print", "printf", "cat"}, function.Ident)
}

// extension weighs neither the old value of the variable nor the new one: meter.extending charges for them.
func (r *rewriter) extension(pipe *parse.PipeNode) {
	words := pipe.Cmds[0].Args
	old := slices.IndexFunc(words, func(word parse.Node) bool { return word.String() == pipe.Decl[0].String() })
	r.work += nodeWork + 2*r.variables
	words[0] = parse.NewIdentifier("_" + words[0].String()).SetPos(words[0].Position())
	for i := 1; i < len(words); i++ {
		if i != old {
			words[i] = r.operand(words[i])
		}
	}
}

func hookCall(name string, at parse.Pos, args ...parse.Node) *parse.CommandNode {
	words := append([]parse.Node{parse.NewIdentifier(name).SetPos(at)}, args...)
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: words}
}

func pipeOf(command *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: command.Pos, Cmds: []*parse.CommandNode{command}}
}

func hookAction(name string, n int, at parse.Pos, more ...parse.Node) parse.Node {
	number := &parse.NumberNode{
		NodeType: parse.NodeNumber, Pos: at, IsInt: true, Int64: int64(n), Text: strconv.Itoa(n),
	}
	call := hookCall(name, at, append([]parse.Node{number}, more...)...)
	return &parse.ActionNode{NodeType: parse.NodeAction, Pos: at, Pipe: pipeOf(call)}
}
