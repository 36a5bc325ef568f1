; title: The address of a global
; topic: Selecting for Mips
; look: %hi gives the upper half of the address, and %lo folds into the load and the store. Add -relocation-model=pic to go through the GOT.
; flags: -mtriple=mipsel
; open: stage=select

@counter = dso_local global i32 0

define i32 @count() {
entry:
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  ret i32 %new
}
