; title: The two selectors side by side
; topic: GlobalISel
; look: The DAG selector is on the left and GlobalISel on the right. All the passes after selection are the same.
; flags: -mtriple=mipsel
; open: view=compare compareFlags=-global-isel

define i32 @digit(i32 %x, i32 %limit) {
entry:
  %last = urem i32 %x, 10
  %small = icmp ult i32 %last, %limit
  %chosen = select i1 %small, i32 %last, i32 0
  ret i32 %chosen
}
