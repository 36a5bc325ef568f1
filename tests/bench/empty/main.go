// Command empty is the least Go program. The benchmark starts it as wasm, to see what no Go program can do without.
package main

func main() {}
