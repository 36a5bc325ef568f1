; title: Immediates and large constants
; topic: Selecting for Mips
; look: A 16-bit constant fits in the instruction; a larger one is built from two halves. Step through to see each rule.
; flags: -mtriple=mipsel
; open: stage=select step=0

define i32 @constants(i32 %x) {
entry:
  %small = add i32 %x, 100
  %large = xor i32 %small, 305419896
  ret i32 %large
}
