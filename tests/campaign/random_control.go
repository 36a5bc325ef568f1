package main

import (
	"fmt"
	"slices"
	"strings"
)

// edge is a way into a block, with the variables' values on it.
type edge struct {
	from   string
	values []string
}

func (w *irWriter) here() edge { return edge{w.block, slices.Clone(w.values)} }

// join starts a block with a phi for each variable that differs between the edges.
func (w *irWriter) join(block string, edges []edge) {
	w.start(block)
	for i, t := range w.types {
		var inputs []string
		for _, e := range edges {
			inputs = append(inputs, fmt.Sprintf("[ %s, %s ]", e.values[i], e.from))
		}
		if w.values[i] = edges[0].values[i]; slices.ContainsFunc(edges, func(e edge) bool { return e.values[i] != w.values[i] }) {
			w.values[i] = w.emit("phi %s %s", t, strings.Join(inputs, ", "))
		}
	}
}

func (w *irWriter) statements(depth int) {
	for range 1 + w.IntN(4) {
		switch choice, i := w.IntN(12), w.IntN(len(w.types)); {
		case choice < 3 && depth > 0 && len(w.counters) < 2:
			w.loop(depth - 1)
		case choice < 5 && depth > 0:
			w.branch(depth - 1)
		case choice == 5 && w.functions > 0 && len(w.counters) < 2 && w.IntN(2) == 0:
			result := w.emit("call i64 @f0(i32 %s, i64 %s, ptr @i32)", w.operand("i32", 1), w.operand("i64", 1))
			w.values[i] = w.convert(result, "i64", w.types[i])
		case choice == 6:
			j := i + max(slices.Index(w.types[i+1:], w.types[i])+1, 0)
			w.values[i], w.values[j] = w.values[j], w.values[i]
		case choice < 9:
			element := pick(w.Rand, elementTypes...)
			w.linef("  store %s %s, ptr %s", element, w.operand(element, 2), w.address(element))
		default:
			w.values[i] = w.expression(w.types[i], 1+w.IntN(3))
		}
	}
}

// branch writes an if, with or without an else, or a switch.
func (w *irWriter) branch(depth int) {
	arms, after := []string{w.name(), w.name()}, w.name()
	var edges []edge
	switch w.IntN(4) {
	case 0:
		stride, cases := pick(w.Rand, 1, 1, 3, 100), ""
		for i := range 2 + w.IntN(8) {
			if w.IntN(2) == 0 {
				arms = append(arms, w.name())
			}
			cases += fmt.Sprintf(" i32 %d, label %s", (i-2)*stride, arms[len(arms)-1])
		}
		selector := w.emit("mul i32 %s, %d", w.emit("srem i32 %s, 9", w.expression("i32", 1)), stride)
		w.linef("  switch i32 %s, label %s [%s i32 7777, label %s ]", selector, arms[0], cases, arms[1])
	case 1:
		w.linef("  br i1 %s, label %s, label %s", w.condition(1), arms[0], after)
		arms, edges = arms[:1], []edge{w.here()}
	default:
		w.linef("  br i1 %s, label %s, label %s", w.condition(1), arms[0], arms[1])
	}
	before := w.here()
	for _, arm := range arms {
		w.join(arm, []edge{before})
		w.statements(depth * w.IntN(2))
		w.linef("  br label %s", after)
		edges = append(edges, w.here())
	}
	w.join(after, edges)
}

// loop writes a loop that tests at its bottom, and so runs once even if it starts past its bound. It may be left early.
func (w *irWriter) loop(depth int) {
	first, bound := fmt.Sprint(w.IntN(4)), fmt.Sprint(1+w.IntN(20))
	if w.IntN(2) == 0 {
		bound = w.emit("and i32 %s, 15", w.leaf("i32"))
	}
	after := w.name()
	var exits []edge
	w.countedLoop(first, bound, pick(w.Rand, 1, 1, 1, 2, 3), func(counter string) {
		w.counters = append(w.counters, counter)
		if w.statements(depth * w.IntN(2)); w.IntN(5) == 0 {
			rest := w.name()
			w.linef("  br i1 %s, label %s, label %s", w.condition(0), after, rest)
			exits = append(exits, w.here())
			w.start(rest)
		}
		w.counters = w.counters[:len(w.counters)-1]
	})
	w.linef("  br label %s", after)
	w.join(after, append(exits, w.here()))
}

func (w *irWriter) countedLoop(first, bound string, step int, body func(counter string)) {
	header, counter, entry := w.name(), w.name(), w.here()
	w.linef("  br label %s", header)
	w.start(header)
	before := w.text.String()
	w.text.Reset()
	for i := range w.values {
		w.values[i] = w.name()
	}
	phis := slices.Clone(w.values)
	body(counter)
	next, exit, latch := w.emit("add nuw nsw i32 %s, %d", counter, step), w.name(), w.here()
	w.linef("  br i1 %s, label %s, label %s", w.emit("icmp %s i32 %s, %s", pick(w.Rand, "slt", "ult"), next, bound), header, exit)
	w.start(exit)

	// The phis stand ahead of the body, but only now are their inputs known.
	inside := w.text.String()
	w.text.Reset()
	w.text.WriteString(before)
	w.linef("  %s = phi i32 [ %s, %s ], [ %s, %s ]", counter, first, entry.from, next, latch.from)
	for i, phi := range phis {
		w.linef("  %s = phi %s [ %s, %s ], [ %s, %s ]", phi, w.types[i], entry.values[i], entry.from, latch.values[i], latch.from)
	}
	w.text.WriteString(inside)
}
