; title: An unaligned load
; topic: Selecting for Hexagon
; look: Hexagon cannot load from any address, so two aligned loads and a valign pick out the eight bytes.
; flags: -mtriple=hexagon
; open: stage=select

define i64 @unaligned(ptr %p) {
entry:
  %value = load i64, ptr %p, align 1
  ret i64 %value
}
