; title: Float division without a divider
; topic: Selecting for Hexagon
; look: A reciprocal estimate is refined by fused multiply-adds, in place of a library call.
; flags: -mtriple=hexagon
; open: stage=select

define float @ratio(float %a, float %b) {
entry:
  %quotient = fdiv float %a, %b
  ret float %quotient
}
