// Package mips is the MIPS32 target with the O32 calling convention: its instruction tables, selection rules, lowering,
// frames and delay slots. docs/mips.md describes what it generates.
package mips

//go:generate go run dagbolt/core/mach/machgen
