; title: Legalizing without a DAG
; topic: GlobalISel
; look: The s64 add is narrowed to two s32 halves, and the steps below show each rewrite.
; flags: -mtriple=mipsel -global-isel
; open: view=passes pass=legalizer

define i64 @add64(i64 %a, i64 %b) {
entry:
  %sum = add i64 %a, %b
  ret i64 %sum
}
