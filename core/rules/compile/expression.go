package compile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"dagbolt/core/rules"
)

var operators = map[token.Token]int{
	token.ADD: rules.Plus, token.SUB: rules.Minus, token.MUL: rules.Times, token.QUO: rules.Quotient, token.REM: rules.Remainder,
	token.AND: rules.BitAnd, token.OR: rules.BitOr, token.XOR: rules.BitXor, token.AND_NOT: rules.BitClear,
	token.SHL: rules.ShiftLeft, token.SHR: rules.ShiftRight, token.EQL: rules.Equal, token.NEQ: rules.NotEqual,
	token.LSS: rules.Less, token.LEQ: rules.LessOrEqual, token.GTR: rules.Greater, token.GEQ: rules.GreaterOrEqual,
}

func parseExpression(text string) ast.Expr {
	expression, err := parser.ParseExpr(text)
	if err != nil {
		failf("%q is no Go expression: %v", text, err)
	}
	return expression
}

func (c *rowCompiler) guard(e ast.Expr) {
	if both, ok := e.(*ast.BinaryExpr); ok && both.Op == token.LAND {
		c.guard(both.X)
		c.guard(both.Y)
		return
	}
	c.emit(rules.IsTrue, c.expressionOf(BoolKind, e))
}

func (c *rowCompiler) expressionOf(kind Kind, e ast.Expr) int {
	v := c.expression(e)
	if v.kind != kind {
		failf("%s is a %s where a %s is needed", types.ExprString(e), v.kind, kind)
	}
	return v.slot
}

func (c *rowCompiler) expression(e ast.Expr) variable {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expression(e.X)
	case *ast.BasicLit, *ast.Ident, *ast.SelectorExpr:
		return c.word(types.ExprString(e))
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.CallExpr:
		return c.call(e)
	}
	failf("rules cannot evaluate %s", types.ExprString(e))
	return variable{}
}

// word returns a variable, a literal or a Go constant.
func (c *rowCompiler) word(name string) variable {
	if v, isBound := c.variables[name]; isBound {
		return v
	}
	value, kind, found := parseLiteral(name)
	if !found {
		value, kind, found = c.env.Constant(name)
	}
	if !found {
		failf("unknown name %s", name)
	}
	return variable{c.load(value), kind}
}

func (c *rowCompiler) unary(e *ast.UnaryExpr) variable {
	kind, operator, left := NumberKind, rules.Minus, int64(0)
	switch e.Op {
	case token.NOT:
		kind, left = BoolKind, 1
	case token.XOR:
		left = -1
	case token.SUB:
	default:
		failf("rules cannot evaluate %s", types.ExprString(e))
	}
	return variable{c.define(rules.Compute, operator, c.load(Word{Value: left}), c.expressionOf(kind, e.X)), kind}
}

func (c *rowCompiler) binary(e *ast.BinaryExpr) variable {
	if e.Op == token.LAND || e.Op == token.LOR {
		slot := c.define(rules.Move, c.expressionOf(BoolKind, e.X))
		c.emit(rules.SkipIf, slot, int(rules.Bool(e.Op == token.LOR)), 0)
		start := len(c.code)
		c.emit(rules.Move, slot, c.expressionOf(BoolKind, e.Y))
		c.code[start-1].Value = int64(len(c.code) - start)
		return variable{slot, BoolKind}
	}
	operator, x := operators[e.Op], c.expression(e.X)
	if x.kind != NumberKind && operator != rules.Equal && operator != rules.NotEqual {
		failf("%s is a %s where a number is needed", types.ExprString(e.X), x.kind)
	}
	slot := c.define(rules.Compute, operator, x.slot, c.expressionOf(x.kind, e.Y))
	if operator >= rules.Equal {
		return variable{slot, BoolKind}
	}
	return variable{slot, NumberKind}
}

func (c *rowCompiler) call(e *ast.CallExpr) variable {
	name := types.ExprString(e.Fun)
	f := c.env.Funcs[name]
	if f == nil {
		failf("%s is no function that rules can call", name)
	}
	if len(f.Params) != len(e.Args) || len(f.Results) != 1 {
		failf("%s takes %d arguments and returns %d results", name, len(f.Params), len(f.Results))
	}
	var arguments []int
	for i, argument := range e.Args {
		arguments = append(arguments, c.expressionOf(f.Params[i], argument))
	}
	first := c.newSlots(max(len(arguments), 1))
	c.emit(rules.Call, first, intern(&c.program.Funcs, f))
	c.emitList(arguments)
	return variable{first, f.Results[0]}
}
