; The four models of thread-local storage, and a jump table, in position-independent code.
; run: no
; flags: -relocation-model=pic
; mipsel contains: %tlsgd(anywhere)
; mipsel contains: %tlsldm(library)
; mipsel contains: %gottprel(startup)
; mipsel contains: %tprel_hi(program)
; mipsel contains: .gpword
; hexagon contains: anywhere@GDGOT
; hexagon contains: program@TPREL

@anywhere = external thread_local global i32
@library = internal thread_local(localdynamic) global i32 0
@startup = external thread_local(initialexec) global i32
@program = internal thread_local(localexec) global i32 0

define void @set(i32 %which) {
  switch i32 %which, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e]
a:
  store volatile i32 1, ptr @anywhere
  ret void
b:
  store volatile i32 2, ptr @library
  ret void
c:
  store volatile i32 3, ptr @startup
  ret void
d:
  store volatile i32 4, ptr @program
  ret void
e:
  call void @set(i32 0)
  br label %done
done:
  ret void
}
