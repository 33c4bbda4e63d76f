package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

// Condition is an expr expression over the fields of Env, checked when it is compiled.
type Condition[Env any] struct{ program *vm.Program }

var allowedBuiltins = []string{
	"len", "lower", "upper", "trim", "trimPrefix", "trimSuffix", "hasPrefix", "hasSuffix", "indexOf",
	"abs", "min", "max",
}

// Compile checks an expression. The empty one always holds.
func Compile[Env any](source string) (Condition[Env], error) {
	if strings.TrimSpace(source) == "" {
		return Condition[Env]{}, nil
	}
	if ConditionSize(source) > maxConditionSize {
		return Condition[Env]{}, describe(source, errConditionTooLarge)
	}
	var env Env // not a pointer, or expr looks each field up by name when it runs
	options := []expr.Option{
		expr.Env(env), expr.AsBool(), expr.DisableAllBuiltins(),
		expr.Function("matches", matchBuilt, regexp.MatchString), expr.Patch(builtPatterns{}),
	}
	for _, name := range allowedBuiltins {
		options = append(options, expr.EnableBuiltin(name))
	}
	program, err := expr.Compile(source, options...)
	if err != nil {
		return Condition[Env]{}, describe(source, err)
	}
	return Condition[Env]{program}, nil
}

// Holds evaluates the condition.
func (c Condition[Env]) Holds(env *Env) (bool, error) {
	if c.program == nil {
		return true, nil
	}
	machine := vm.VM{MemoryBudget: maxListItems}
	result, err := machine.Run(c.program, env)
	if err != nil {
		return false, describe(c.program.Source().String(), err)
	}
	holds, isBool := result.(bool)
	if !isBool {
		return false, describe(c.program.Source().String(), errors.New("it is neither true nor false"))
	}
	return holds, nil
}

func describe(source string, err error) error {
	message, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("expression `%.500s`: %s", strings.TrimSpace(source), message)
}
