; title: Rebalancing an address
; topic: Hexagon's preprocessing
; look: The long chain of adds is rebuilt as a shallow tree, with the common shift factored out and the constant folded into the global.
; flags: -mtriple=hexagon
; open: stage=preprocess step=0

@grid = external global [4096 x i32]

define i32 @cell(i32 %i, i32 %j, i32 %k) {
entry:
  %a = getelementptr i32, ptr @grid, i32 %i
  %b = getelementptr i32, ptr %a, i32 5
  %c = getelementptr i32, ptr %b, i32 %j
  %d = getelementptr i32, ptr %c, i32 %k
  %value = load i32, ptr %d
  ret i32 %value
}
