; title: Glue holds a call together
; topic: First steps
; look: Thick glue edges tie the argument copies, the call and the result copy, so that nothing comes between them.
; flags: -mtriple=mipsel
; open: stage=build

declare i32 @combine(i32, i32)

define i32 @caller(i32 %x) {
entry:
  %result = call i32 @combine(i32 %x, i32 7)
  %next = add i32 %result, 1
  ret i32 %next
}
