; title: Register banks
; topic: GlobalISel
; look: Both loads are of 32 bits. Only their users tell that one belongs in an integer register and the other in the FPU.
; flags: -mtriple=mipsel -global-isel
; open: view=passes pass=regbankselect

define float @banks(ptr %count, ptr %weight) {
entry:
  %n = load i32, ptr %count
  %more = add i32 %n, 1
  store i32 %more, ptr %count
  %w = load float, ptr %weight
  %twice = fadd float %w, %w
  ret float %twice
}
