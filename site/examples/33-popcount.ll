; title: An operation the machine lacks
; topic: Legalizing
; look: Mips cannot count bits, so ctpop expands into shifts, masks and adds. Hexagon has an instruction for it.
; flags: -mtriple=mipsel
; open: stage=legalize

define i32 @bits_set(i32 %x) {
entry:
  %count = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %count
}
