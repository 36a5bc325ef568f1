; title: The stack frame
; topic: Machine passes
; look: Frame indices turn into offsets from the stack pointer, and a prologue and an epilogue appear.
; flags: -mtriple=mipsel
; open: view=passes pass=prologepilog

declare void @fill(ptr)

define i32 @first_of_buffer() {
entry:
  %buffer = alloca [8 x i32]
  call void @fill(ptr %buffer)
  %first = load i32, ptr %buffer
  ret i32 %first
}
