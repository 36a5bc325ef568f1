package verify

import (
	"strings"

	"dagbolt/core/diag"
	"dagbolt/core/ir"
	"dagbolt/core/ir/intrinsic"
)

// Module checks the globals of a module whose Layout is set. Its error is a *diag.Error.
func Module(module *ir.Module) error {
	for _, g := range module.Globals {
		var problem string
		switch g.Kind {
		case ir.Variable:
			problem = variableProblem(g, module.Layout)
		case ir.Function:
			problem = functionProblem(g)
		case ir.Alias, ir.IFunc:
			problem = aliasProblem(g)
		}
		if problem == "" && g.Linkage.IsLocal() && g.Visibility != ir.DefaultVisibility {
			problem = "is private or internal, so it cannot be hidden or protected"
		}
		if problem == "" && strings.ContainsAny(g.Section, `"\`) {
			problem = "has a quote or a backslash in the name of its section, which the assembler cannot read"
		}
		if problem != "" {
			return diag.Errorf(g.Line, g.Column, "'@%s' %s", ir.QuoteName(g.Name), problem)
		}
	}
	return nil
}

func variableProblem(g *ir.Global, layout *ir.Layout) string {
	switch {
	case !g.Defined:
		return ""
	case !g.ValueType.IsSized():
		return "has the type " + g.ValueType.String() + ", which has no size on these targets"
	case layout.Size(g.ValueType) > ir.MaxObjectBytes:
		return "does not fit in a 32-bit address space"
	case g.Linkage == ir.Common && (!g.Init.IsZero() || g.Constant || g.Comdat != nil):
		return "is common, so it must start as zeros, and be neither constant nor in a comdat"
	case g.Linkage == ir.Appending && g.ValueType.Kind != ir.ArrayKind:
		return "is appending, so it must be an array"
	}
	return ""
}

func functionProblem(g *ir.Global) string {
	switch linkage := ir.LinkageNames[g.Linkage]; {
	case g.Defined && g.Intrinsic != intrinsic.None:
		return "cannot be defined: names that start with 'llvm.' belong to intrinsics"
	case g.Defined && (g.Linkage == ir.Common || g.Linkage == ir.Appending || g.Linkage == ir.ExternWeak):
		return "is a function with a body, so it cannot be " + linkage
	case !g.Defined && g.Linkage != ir.External && g.Linkage != ir.ExternWeak:
		return "is only declared, so it cannot be " + linkage
	case g.ValueType.Elem == ir.Label || g.ValueType.Elem == ir.Metadata:
		return "cannot return " + g.ValueType.Elem.String()
	}
	return ""
}

// aliasProblem follows a chain of aliases to its end.
func aliasProblem(g *ir.Global) string {
	for range ir.MaxNesting {
		target := g.Init
		for target.Kind == ir.ConstExpr {
			target = target.Elements[0]
		}
		switch {
		case target.Kind != ir.ConstGlobal:
			return ""
		case !target.Global.Defined:
			return "must point to something that this module defines"
		case target.Global.Kind != ir.Alias:
			return ""
		}
		g = target.Global
	}
	return "is an alias that leads back to itself, or through too many others"
}
