; title: Multiply and accumulate
; topic: Hexagon
; look: Two extensions, a 64-bit multiply and an add are matched as one instruction on a register pair.
; flags: -mtriple=hexagon
; open: stage=select

define i64 @accumulate(i64 %total, i32 %a, i32 %b) {
entry:
  %wide.a = sext i32 %a to i64
  %wide.b = sext i32 %b to i64
  %product = mul i64 %wide.a, %wide.b
  %sum = add i64 %total, %product
  ret i64 %sum
}
