; title: Predicates in place of branches
; topic: Hexagon
; look: Both arms are short, so they become predicated stores. p0.new reads the compare in the very packet that makes it.
; flags: -mtriple=hexagon
; open: view=passes pass=hexagon-early-if

define void @sort_into(i32 %x, ptr %small, ptr %large) {
entry:
  %above = icmp sgt i32 %x, 100
  br i1 %above, label %high, label %low

high:
  %excess = add i32 %x, -100
  store i32 %excess, ptr %large
  br label %done

low:
  store i32 %x, ptr %small
  br label %done

done:
  ret void
}
