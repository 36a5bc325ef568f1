; title: A truth value in arithmetic
; topic: Hexagon's preprocessing
; look: The zext of the compare is hoisted: the add becomes a select between its two possible results.
; flags: -mtriple=hexagon
; open: stage=preprocess step=0

define i32 @count_if(i32 %count, i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %one = zext i1 %less to i32
  %more = add i32 %count, %one
  ret i32 %more
}
