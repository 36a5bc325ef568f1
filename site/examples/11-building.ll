; title: Building the DAG
; topic: First steps
; look: Step forward with the arrow below the graph: each IR line adds its nodes, and the repeated add reuses the node that is already there.
; flags: -mtriple=mipsel
; open: stage=build step=0

define i32 @square_of_sum(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  %same = add i32 %a, %b
  %square = mul i32 %sum, %same
  ret i32 %square
}
