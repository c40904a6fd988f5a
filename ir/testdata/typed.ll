; The style of LLVM 14, spelled as the printer spells it.
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.List = type { %struct.Node*, i32 (%struct.Node*)* }
%struct.Node = type { %struct.List, double }

@grid = global [10 x [20 x double]] zeroinitializer, align 16

define double @walk(%struct.List* nocapture readonly %list, i32 addrspace(1)* %far) #0 {
entry:
  %head = getelementptr inbounds %struct.List, %struct.List* %list, i64 0, i32 0
  %node = load %struct.Node*, %struct.Node** %head, align 8
  %method = getelementptr inbounds %struct.Node, %struct.Node* %node, i64 0, i32 0, i32 1
  %target = load i32 (%struct.Node*)*, i32 (%struct.Node*)** %method, align 8
  %n = call i32 %target(%struct.Node* %node)
  store i32 %n, i32 addrspace(1)* %far, align 4
  call void bitcast (void (...)* @old to void (i32)*)(i32 %n)
  %x = load double, double* getelementptr inbounds ([10 x [20 x double]], [10 x [20 x double]]* @grid, i64 0, i64 3, i64 4), align 8
  ret double %x
}

declare void @old(...)

attributes #0 = { nounwind }
