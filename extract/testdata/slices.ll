; ModuleID = 'slices.f0040b55f5118aa0-cgu.0'
source_filename = "slices.f0040b55f5118aa0-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_63229798ca6e8b951457aeba9b1c6cb4 = private unnamed_addr constant [10 x i8] c"slices.rs\00", align 1
@alloc_c401b58a7faa2fb2b71e9ba7288696e2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00\22\00\00\00" }>, align 8
@alloc_a50bf3ada41c733d13daea67185ed7d3 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00=\00\00\00" }>, align 8
@alloc_bdbc582e419932b652dc48014aed1d5b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00\0D\00\00\00" }>, align 8
@alloc_fa8afa9355321157f48c912a424e5bd4 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00\15\00\00\00" }>, align 8
@alloc_a6521a574d6919d379af4088da79dddd = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00 \00\00\00" }>, align 8
@alloc_0514f33e822c4a413376570ba87d3fbe = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00'\00\00\00" }>, align 8
@alloc_2c67e96813a69b678b7101efc4809e16 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00\0D\00\00\00" }>, align 8
@alloc_f5bbfe18c9d9cfe6a6b2ad022a0bb4b2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00\15\00\00\00" }>, align 8
@alloc_56ca8d7f00e31d4195be99f7a474797f = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00 \00\00\00" }>, align 8
@alloc_c0623e17a7fa722ae67e3e6e9f885fc5 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00'\00\00\00" }>, align 8
@alloc_d628d3efa710bce4b648e975ea28690a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00\0D\00\00\00" }>, align 8
@alloc_640f10c3d331db85a1bb2c993dee0b74 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00!\00\00\00" }>, align 8
@alloc_638decf0bb352caf2f8425565c4d6867 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\000\00\00\00" }>, align 8
@alloc_33f886090f9250a04bf5e2dbf64a645a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00\11\00\00\00" }>, align 8
@alloc_493dbc22c72dc413e107147531c13933 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00N\00\00\00\09\00\00\00" }>, align 8
@alloc_ff2ce64681ab0d7ffe9f209f3c195fd2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00M\00\00\00\15\00\00\00" }>, align 8
@alloc_ab9104ae52ea936a9f1a349b774552b9 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00,\00\00\00 \00\00\00" }>, align 8
@alloc_874663978be3038234c2553974b831f8 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00,\00\00\00\11\00\00\00" }>, align 8
@alloc_4cbbe71345e4e0cf10546dbada6bfb0a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00(\00\00\00" }>, align 8
@alloc_06edc34145f28b027917ac53246fab65 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00=\00\00\00" }>, align 8
@alloc_9fb418305e4f4f062d01622284c83ef7 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00R\00\00\00" }>, align 8
@alloc_59fb45e06a4dfea05e7d77008e278d3d = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00e\00\00\00" }>, align 8
@alloc_6a9ee5954ba728aefc9a4b7d0101ebfa = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00\11\00\00\00" }>, align 8
@alloc_da644dd1381e0f02f0dae820931d5125 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\00\0D\00\00\00" }>, align 8
@alloc_d777ccdc5bc2fb905cc7a4c991ecbc14 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\1A\00\00\00\18\00\00\00" }>, align 8
@alloc_91930f3cfa21efb08ca5d7f38ad10d88 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_63229798ca6e8b951457aeba9b1c6cb4, [16 x i8] c"\09\00\00\00\00\00\00\00\1A\00\00\00'\00\00\00" }>, align 8

; Function Attrs: noinline nonlazybind uwtable
define void @whole_inclusive(i64 noundef %n, ptr noalias noundef nonnull readonly align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull writeonly align 8 captures(none) %b.0, i64 noundef range(i64 0, 1152921504606846976) %b.1) unnamed_addr #0 {
start:
  %_0.i.not.i47 = icmp eq i64 %n, 0
  br i1 %_0.i.not.i47, label %bb4, label %bb2.i.lr.ph

bb2.i.lr.ph:                                      ; preds = %start
  %_19 = add i64 %n, 2
  br label %bb2.i15.lr.ph

bb1.loopexit:                                     ; preds = %bb10
  %_0.i.not.i = icmp ugt i64 %spec.select37, %n
  %or.cond = select i1 %_0.i3.i, i1 true, i1 %_0.i.not.i
  br i1 %or.cond, label %bb4, label %bb2.i15.lr.ph

bb2.i15.lr.ph:                                    ; preds = %bb1.loopexit, %bb2.i.lr.ph
  %iter.sroa.0.048 = phi i64 [ 1, %bb2.i.lr.ph ], [ %spec.select37, %bb1.loopexit ]
  %_0.i3.i = icmp uge i64 %iter.sroa.0.048, %n
  %not._0.i3.i = xor i1 %_0.i3.i, true
  %_0.i4.i = zext i1 %not._0.i3.i to i64
  %spec.select37 = add nuw i64 %iter.sroa.0.048, %_0.i4.i
  %_18 = add i64 %iter.sroa.0.048, -1
  %_17 = mul i64 %_18, %_19
  %_25 = mul i64 %iter.sroa.0.048, %_19
  br label %bb2.i15

bb4:                                              ; preds = %bb1.loopexit, %start
  ret void

bb2.i15:                                          ; preds = %bb2.i15.lr.ph, %bb10
  %iter1.sroa.0.046 = phi i64 [ 1, %bb2.i15.lr.ph ], [ %spec.select38, %bb10 ]
  %_0.i3.i16 = icmp uge i64 %iter1.sroa.0.046, %n
  %not._0.i3.i16 = xor i1 %_0.i3.i16, true
  %_0.i4.i21 = zext i1 %not._0.i3.i16 to i64
  %spec.select38 = add nuw i64 %iter1.sroa.0.046, %_0.i4.i21
  %_16 = add i64 %iter1.sroa.0.046, %_17
  %_21 = icmp ult i64 %_16, %a.1
  br i1 %_21, label %bb8, label %panic

bb8:                                              ; preds = %bb2.i15
  %0 = getelementptr inbounds nuw double, ptr %a.0, i64 %_16
  %_15 = load double, ptr %0, align 8, !noundef !3
  %_24 = add i64 %iter1.sroa.0.046, %_25
  %_23 = add i64 %_24, 1
  %_26 = icmp ult i64 %_23, %a.1
  br i1 %_26, label %bb9, label %panic2

panic:                                            ; preds = %bb2.i15
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_16, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c401b58a7faa2fb2b71e9ba7288696e2) #6
  unreachable

bb9:                                              ; preds = %bb8
  %_28 = icmp ult i64 %_24, %b.1
  br i1 %_28, label %bb10, label %panic3

panic2:                                           ; preds = %bb8
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_23, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_a50bf3ada41c733d13daea67185ed7d3) #6
  unreachable

bb10:                                             ; preds = %bb9
  %1 = getelementptr inbounds nuw double, ptr %a.0, i64 %_23
  %_22 = load double, ptr %1, align 8, !noundef !3
  %2 = getelementptr inbounds nuw double, ptr %b.0, i64 %_24
  %3 = fadd double %_15, %_22
  store double %3, ptr %2, align 8
  %_0.i.not.i14 = icmp ugt i64 %spec.select38, %n
  %or.cond40 = select i1 %_0.i3.i16, i1 true, i1 %_0.i.not.i14
  br i1 %or.cond40, label %bb1.loopexit, label %bb2.i15

panic3:                                           ; preds = %bb9
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_24, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_bdbc582e419932b652dc48014aed1d5b) #6
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_line(i64 noundef %steps, ptr noalias noundef nonnull align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull align 8 captures(none) %b.0, i64 noundef range(i64 0, 1152921504606846976) %b.1) unnamed_addr #0 {
start:
  %_3441.not = icmp eq i64 %steps, 0
  br i1 %_3441.not, label %bb13, label %bb12.lr.ph

bb12.lr.ph:                                       ; preds = %start
  %iter3 = add nsw i64 %a.1, -1
  %_3737 = icmp ugt i64 %iter3, 1
  %0 = add nuw nsw i64 %a.1, 1
  %umax = tail call i64 @llvm.umax.i64(i64 %a.1, i64 1)
  %umax68 = tail call i64 @llvm.umax.i64(i64 %a.1, i64 2)
  %1 = add nsw i64 %umax68, -1
  %umax70 = tail call i64 @llvm.umax.i64(i64 %b.1, i64 1)
  %2 = add nuw nsw i64 %b.1, 1
  %umax75 = tail call i64 @llvm.umax.i64(i64 %b.1, i64 2)
  %3 = add nsw i64 %umax75, -1
  br label %bb12

bb1.loopexit:                                     ; preds = %bb11, %bb12
  %exitcond79.not = icmp eq i64 %_35, %steps
  br i1 %exitcond79.not, label %bb13, label %bb12

bb13:                                             ; preds = %bb1.loopexit, %start
  ret void

bb12:                                             ; preds = %bb12.lr.ph, %bb1.loopexit
  %iter2.sroa.0.042 = phi i64 [ 0, %bb12.lr.ph ], [ %_35, %bb1.loopexit ]
  %_35 = add nuw i64 %iter2.sroa.0.042, 1
  br i1 %_3737, label %bb14, label %bb1.loopexit

bb14:                                             ; preds = %bb12, %bb6
  %iter.sroa.0.038 = phi i64 [ %4, %bb6 ], [ 1, %bb12 ]
  %4 = add nuw nsw i64 %iter.sroa.0.038, 1
  %_11 = add nsw i64 %iter.sroa.0.038, -1
  %exitcond.not = icmp eq i64 %iter.sroa.0.038, %0
  br i1 %exitcond.not, label %panic8, label %bb3

bb16:                                             ; preds = %bb6, %bb11
  %iter1.sroa.0.040 = phi i64 [ %5, %bb11 ], [ 1, %bb6 ]
  %5 = add nuw nsw i64 %iter1.sroa.0.040, 1
  %_25 = add nsw i64 %iter1.sroa.0.040, -1
  %exitcond73.not = icmp eq i64 %iter1.sroa.0.040, %2
  br i1 %exitcond73.not, label %panic, label %bb8

bb8:                                              ; preds = %bb16
  %exitcond74.not = icmp eq i64 %iter1.sroa.0.040, %umax70
  br i1 %exitcond74.not, label %panic4, label %bb9

panic:                                            ; preds = %bb16
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_25, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_fa8afa9355321157f48c912a424e5bd4) #6
  unreachable

bb9:                                              ; preds = %bb8
  %exitcond76.not = icmp eq i64 %iter1.sroa.0.040, %3
  br i1 %exitcond76.not, label %panic5, label %bb10

panic4:                                           ; preds = %bb8
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax70, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_a6521a574d6919d379af4088da79dddd) #6
  unreachable

bb10:                                             ; preds = %bb9
  %exitcond77.not = icmp eq i64 %iter1.sroa.0.040, %umax
  br i1 %exitcond77.not, label %panic6, label %bb11

panic5:                                           ; preds = %bb9
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %5, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_0514f33e822c4a413376570ba87d3fbe) #6
  unreachable

bb11:                                             ; preds = %bb10
  %6 = getelementptr inbounds nuw double, ptr %b.0, i64 %_25
  %_24 = load double, ptr %6, align 8, !noundef !3
  %7 = getelementptr inbounds nuw double, ptr %b.0, i64 %iter1.sroa.0.040
  %_28 = load double, ptr %7, align 8, !noundef !3
  %_23 = fadd double %_24, %_28
  %8 = getelementptr inbounds nuw double, ptr %b.0, i64 %5
  %_30 = load double, ptr %8, align 8, !noundef !3
  %_22 = fadd double %_23, %_30
  %9 = getelementptr inbounds nuw double, ptr %a.0, i64 %iter1.sroa.0.040
  %10 = fdiv double %_22, 3.000000e+00
  store double %10, ptr %9, align 8
  %exitcond78.not = icmp eq i64 %5, %iter3
  br i1 %exitcond78.not, label %bb1.loopexit, label %bb16

panic6:                                           ; preds = %bb10
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_2c67e96813a69b678b7101efc4809e16) #6
  unreachable

bb3:                                              ; preds = %bb14
  %exitcond67.not = icmp eq i64 %iter.sroa.0.038, %umax
  br i1 %exitcond67.not, label %panic9, label %bb4

panic8:                                           ; preds = %bb14
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_11, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f5bbfe18c9d9cfe6a6b2ad022a0bb4b2) #6
  unreachable

bb4:                                              ; preds = %bb3
  %exitcond69.not = icmp eq i64 %iter.sroa.0.038, %1
  br i1 %exitcond69.not, label %panic10, label %bb5

panic9:                                           ; preds = %bb3
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_56ca8d7f00e31d4195be99f7a474797f) #6
  unreachable

bb5:                                              ; preds = %bb4
  %exitcond71.not = icmp eq i64 %iter.sroa.0.038, %umax70
  br i1 %exitcond71.not, label %panic11, label %bb6

panic10:                                          ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %4, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c0623e17a7fa722ae67e3e6e9f885fc5) #6
  unreachable

bb6:                                              ; preds = %bb5
  %11 = getelementptr inbounds nuw double, ptr %a.0, i64 %_11
  %_10 = load double, ptr %11, align 8, !noundef !3
  %12 = getelementptr inbounds nuw double, ptr %a.0, i64 %iter.sroa.0.038
  %_13 = load double, ptr %12, align 8, !noundef !3
  %_9 = fadd double %_10, %_13
  %13 = getelementptr inbounds nuw double, ptr %a.0, i64 %4
  %_15 = load double, ptr %13, align 8, !noundef !3
  %_8 = fadd double %_9, %_15
  %14 = getelementptr inbounds nuw double, ptr %b.0, i64 %iter.sroa.0.038
  %15 = fdiv double %_8, 3.000000e+00
  store double %15, ptr %14, align 8
  %exitcond72.not = icmp eq i64 %4, %iter3
  br i1 %exitcond72.not, label %bb16, label %bb14

panic11:                                          ; preds = %bb5
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax70, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d628d3efa710bce4b648e975ea28690a) #6
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_product(i64 noundef %n, i64 noundef %m, i64 noundef %p, ptr noalias noundef nonnull readonly align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull readonly align 8 captures(none) %b.0, i64 noundef range(i64 0, 1152921504606846976) %b.1, ptr noalias noundef nonnull align 8 captures(none) %c.0, i64 noundef range(i64 0, 1152921504606846976) %c.1) unnamed_addr #0 {
start:
  %_2815.not = icmp eq i64 %n, 0
  br i1 %_2815.not, label %bb8, label %bb7.lr.ph

bb7.lr.ph:                                        ; preds = %start
  %_3213.not = icmp eq i64 %m, 0
  %_3611.not = icmp eq i64 %p, 0
  br label %bb7

bb1.loopexit:                                     ; preds = %bb2.loopexit, %bb7
  %exitcond25.not = icmp eq i64 %0, %n
  br i1 %exitcond25.not, label %bb8, label %bb7

bb8:                                              ; preds = %bb1.loopexit, %start
  ret void

bb7:                                              ; preds = %bb7.lr.ph, %bb1.loopexit
  %iter.sroa.0.016 = phi i64 [ 0, %bb7.lr.ph ], [ %0, %bb1.loopexit ]
  %0 = add nuw i64 %iter.sroa.0.016, 1
  br i1 %_3213.not, label %bb1.loopexit, label %bb9.lr.ph

bb9.lr.ph:                                        ; preds = %bb7
  %_16 = mul i64 %iter.sroa.0.016, %p
  %_25 = mul i64 %iter.sroa.0.016, %m
  br label %bb9

bb2.loopexit:                                     ; preds = %bb6, %bb9
  %exitcond24.not = icmp eq i64 %1, %m
  br i1 %exitcond24.not, label %bb1.loopexit, label %bb9

bb9:                                              ; preds = %bb9.lr.ph, %bb2.loopexit
  %iter1.sroa.0.014 = phi i64 [ 0, %bb9.lr.ph ], [ %1, %bb2.loopexit ]
  %1 = add nuw i64 %iter1.sroa.0.014, 1
  br i1 %_3611.not, label %bb2.loopexit, label %bb11.lr.ph

bb11.lr.ph:                                       ; preds = %bb9
  %_24 = add i64 %iter1.sroa.0.014, %_25
  %_27 = icmp ult i64 %_24, %c.1
  %2 = getelementptr inbounds nuw double, ptr %c.0, i64 %_24
  br label %bb11

bb11:                                             ; preds = %bb11.lr.ph, %bb6
  %iter2.sroa.0.012 = phi i64 [ 0, %bb11.lr.ph ], [ %3, %bb6 ]
  %3 = add nuw nsw i64 %iter2.sroa.0.012, 1
  %_15 = add nuw nsw i64 %iter2.sroa.0.012, %_16
  %_18 = icmp ult i64 %_15, %a.1
  br i1 %_18, label %bb4, label %panic

bb4:                                              ; preds = %bb11
  %_21 = mul i64 %iter2.sroa.0.012, %m
  %_20 = add i64 %_21, %iter1.sroa.0.014
  %_23 = icmp ult i64 %_20, %b.1
  br i1 %_23, label %bb5, label %panic3

panic:                                            ; preds = %bb11
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_15, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_640f10c3d331db85a1bb2c993dee0b74) #6
  unreachable

bb5:                                              ; preds = %bb4
  br i1 %_27, label %bb6, label %panic4

panic3:                                           ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_20, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_638decf0bb352caf2f8425565c4d6867) #6
  unreachable

bb6:                                              ; preds = %bb5
  %4 = getelementptr inbounds nuw double, ptr %a.0, i64 %_15
  %_14 = load double, ptr %4, align 8, !noundef !3
  %5 = getelementptr inbounds nuw double, ptr %b.0, i64 %_20
  %_19 = load double, ptr %5, align 8, !noundef !3
  %_13 = fmul double %_14, %_19
  %6 = load double, ptr %2, align 8, !noundef !3
  %7 = fadd double %6, %_13
  store double %7, ptr %2, align 8
  %exitcond.not = icmp eq i64 %3, %p
  br i1 %exitcond.not, label %bb2.loopexit, label %bb11

panic4:                                           ; preds = %bb5
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_24, i64 noundef %c.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_33f886090f9250a04bf5e2dbf64a645a) #6
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_rows(i64 noundef %n, ptr noalias noundef nonnull readonly align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull readonly align 8 captures(none) %x.0, i64 noundef range(i64 0, 1152921504606846976) %x.1, ptr noalias noundef nonnull writeonly align 8 captures(none) %y.0, i64 noundef range(i64 0, 1152921504606846976) %y.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_156.not = icmp eq i64 %n, 0
  br i1 %_156.not, label %bb5, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %_0.sroa.0.0.i.i.i = tail call i64 @llvm.umin.i64(i64 range(i64 0, 1152921504606846976) %x.1, i64 %n)
  %_206.not.i = icmp eq i64 %x.1, 0
  br label %bb4

bb5:                                              ; preds = %bb3, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb3
  %iter.sroa.0.07 = phi i64 [ 0, %bb4.lr.ph ], [ %0, %bb3 ]
  %0 = add nuw nsw i64 %iter.sroa.0.07, 1
  %_7 = mul i64 %iter.sroa.0.07, %n
  %_8 = mul i64 %0, %n
  %_25 = icmp ult i64 %_8, %_7
  %_19.not = icmp ugt i64 %_8, %a.1
  %or.cond = or i1 %_25, %_19.not
  br i1 %or.cond, label %bb8, label %bb6, !prof !4

bb6:                                              ; preds = %bb4
  %_28 = getelementptr inbounds nuw double, ptr %a.0, i64 %_7
  br i1 %_206.not.i, label %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE.exit", label %bb14.i

bb14.i:                                           ; preds = %bb6, %bb14.i
  %accum.sroa.0.08.i = phi double [ %_0.i1.i.i, %bb14.i ], [ -0.000000e+00, %bb6 ]
  %iter.sroa.0.07.i = phi i64 [ %_24.i, %bb14.i ], [ 0, %bb6 ]
  %_24.i = add nuw nsw i64 %iter.sroa.0.07.i, 1
  %_3.i.i.i = getelementptr inbounds nuw double, ptr %_28, i64 %iter.sroa.0.07.i
  %_3.i3.i.i = getelementptr inbounds nuw double, ptr %x.0, i64 %iter.sroa.0.07.i
  tail call void @llvm.experimental.noalias.scope.decl(metadata !5)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !8)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !10)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !13)
  %_5.i.i5.i = load double, ptr %_3.i.i.i, align 8, !alias.scope !15, !noalias !16, !noundef !3
  %_6.i.i.i = load double, ptr %_3.i3.i.i, align 8, !alias.scope !19, !noalias !20, !noundef !3
  %_0.i.i.i = fmul double %_5.i.i5.i, %_6.i.i.i
  %_0.i1.i.i = fadd double %accum.sroa.0.08.i, %_0.i.i.i
  %exitcond.not.i = icmp eq i64 %_24.i, %_0.sroa.0.0.i.i.i
  br i1 %exitcond.not.i, label %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE.exit", label %bb14.i

"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE.exit": ; preds = %bb14.i, %bb6
  %accum.sroa.0.0.lcssa.i = phi double [ -0.000000e+00, %bb6 ], [ %_0.i1.i.i, %bb14.i ]
  %exitcond.not = icmp eq i64 %iter.sroa.0.07, %y.1
  br i1 %exitcond.not, label %panic, label %bb3

bb8:                                              ; preds = %bb4
; call core::slice::index::slice_index_fail
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef %_7, i64 noundef %_8, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ff2ce64681ab0d7ffe9f209f3c195fd2) #6
  unreachable

bb3:                                              ; preds = %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE.exit"
  %1 = getelementptr inbounds nuw double, ptr %y.0, i64 %iter.sroa.0.07
  store double %accum.sroa.0.0.lcssa.i, ptr %1, align 8
  %exitcond14.not = icmp eq i64 %0, %n
  br i1 %exitcond14.not, label %bb5, label %bb4

panic:                                            ; preds = %"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE.exit"
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %y.1, i64 noundef %y.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_493dbc22c72dc413e107147531c13933) #6
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_stencil(i64 noundef %steps, i64 noundef %n, ptr noalias noundef nonnull align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull align 8 captures(none) %b.0, i64 noundef range(i64 0, 1152921504606846976) %b.1) unnamed_addr #0 {
start:
  %_4540.not = icmp eq i64 %steps, 0
  br i1 %_4540.not, label %bb14, label %bb13.lr.ph

bb13.lr.ph:                                       ; preds = %start
  %iter5 = add i64 %n, -1
  %_4834 = icmp ugt i64 %iter5, 1
  br label %bb13

bb1.loopexit:                                     ; preds = %bb9.loopexit, %bb13
  %exitcond64.not = icmp eq i64 %_46, %steps
  br i1 %exitcond64.not, label %bb14, label %bb13

bb14:                                             ; preds = %bb1.loopexit, %start
  ret void

bb13:                                             ; preds = %bb13.lr.ph, %bb1.loopexit
  %iter4.sroa.0.041 = phi i64 [ 0, %bb13.lr.ph ], [ %_46, %bb1.loopexit ]
  %_46 = add nuw i64 %iter4.sroa.0.041, 1
  br i1 %_4834, label %bb15, label %bb1.loopexit

bb2.loopexit:                                     ; preds = %bb8
  %exitcond61.not = icmp eq i64 %0, %iter5
  br i1 %exitcond61.not, label %bb19, label %bb15

bb15:                                             ; preds = %bb13, %bb2.loopexit
  %iter.sroa.0.035 = phi i64 [ %0, %bb2.loopexit ], [ 1, %bb13 ]
  %0 = add nuw i64 %iter.sroa.0.035, 1
  %_16 = add i64 %iter.sroa.0.035, -1
  %_15 = mul i64 %_16, %n
  %_21 = mul i64 %0, %n
  %_27 = mul i64 %iter.sroa.0.035, %n
  br label %bb17

bb9.loopexit:                                     ; preds = %bb12
  %exitcond63.not = icmp eq i64 %1, %iter5
  br i1 %exitcond63.not, label %bb1.loopexit, label %bb19

bb19:                                             ; preds = %bb2.loopexit, %bb9.loopexit
  %iter2.sroa.0.039 = phi i64 [ %1, %bb9.loopexit ], [ 1, %bb2.loopexit ]
  %1 = add nuw i64 %iter2.sroa.0.039, 1
  %_40 = mul i64 %iter2.sroa.0.039, %n
  br label %bb21

bb21:                                             ; preds = %bb19, %bb12
  %iter3.sroa.0.037 = phi i64 [ 1, %bb19 ], [ %2, %bb12 ]
  %2 = add nuw nsw i64 %iter3.sroa.0.037, 1
  %_39 = add i64 %iter3.sroa.0.037, %_40
  %_42 = icmp ult i64 %_39, %b.1
  br i1 %_42, label %bb11, label %panic

bb11:                                             ; preds = %bb21
  %_44 = icmp ult i64 %_39, %a.1
  br i1 %_44, label %bb12, label %panic6

panic:                                            ; preds = %bb21
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_39, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ab9104ae52ea936a9f1a349b774552b9) #6
  unreachable

bb12:                                             ; preds = %bb11
  %3 = getelementptr inbounds nuw double, ptr %b.0, i64 %_39
  %_38 = load double, ptr %3, align 8, !noundef !3
  %4 = getelementptr inbounds nuw double, ptr %a.0, i64 %_39
  store double %_38, ptr %4, align 8
  %exitcond62.not = icmp eq i64 %2, %iter5
  br i1 %exitcond62.not, label %bb9.loopexit, label %bb21

panic6:                                           ; preds = %bb11
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_39, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_874663978be3038234c2553974b831f8) #6
  unreachable

bb17:                                             ; preds = %bb15, %bb8
  %iter1.sroa.0.033 = phi i64 [ 1, %bb15 ], [ %5, %bb8 ]
  %5 = add nuw nsw i64 %iter1.sroa.0.033, 1
  %_14 = add i64 %iter1.sroa.0.033, %_15
  %_18 = icmp ult i64 %_14, %a.1
  br i1 %_18, label %bb4, label %panic9

bb4:                                              ; preds = %bb17
  %_20 = add i64 %iter1.sroa.0.033, %_21
  %_23 = icmp ult i64 %_20, %a.1
  br i1 %_23, label %bb5, label %panic10

panic9:                                           ; preds = %bb17
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_14, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_4cbbe71345e4e0cf10546dbada6bfb0a) #6
  unreachable

bb5:                                              ; preds = %bb4
  %_26 = add i64 %iter1.sroa.0.033, %_27
  %_25 = add i64 %_26, -1
  %_28 = icmp ult i64 %_25, %a.1
  br i1 %_28, label %bb6, label %panic11

panic10:                                          ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_20, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_06edc34145f28b027917ac53246fab65) #6
  unreachable

bb6:                                              ; preds = %bb5
  %_30 = add i64 %_26, 1
  %_31 = icmp ult i64 %_30, %a.1
  br i1 %_31, label %bb7, label %panic12

panic11:                                          ; preds = %bb5
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_25, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9fb418305e4f4f062d01622284c83ef7) #6
  unreachable

bb7:                                              ; preds = %bb6
  %_33 = icmp ult i64 %_26, %b.1
  br i1 %_33, label %bb8, label %panic13

panic12:                                          ; preds = %bb6
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_30, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_59fb45e06a4dfea05e7d77008e278d3d) #6
  unreachable

bb8:                                              ; preds = %bb7
  %6 = getelementptr inbounds nuw double, ptr %a.0, i64 %_14
  %_13 = load double, ptr %6, align 8, !noundef !3
  %7 = getelementptr inbounds nuw double, ptr %a.0, i64 %_20
  %_19 = load double, ptr %7, align 8, !noundef !3
  %_12 = fadd double %_13, %_19
  %8 = getelementptr inbounds nuw double, ptr %a.0, i64 %_25
  %_24 = load double, ptr %8, align 8, !noundef !3
  %_11 = fadd double %_12, %_24
  %9 = getelementptr inbounds nuw double, ptr %a.0, i64 %_30
  %_29 = load double, ptr %9, align 8, !noundef !3
  %_10 = fadd double %_11, %_29
  %10 = getelementptr inbounds nuw double, ptr %b.0, i64 %_26
  %11 = fmul double %_10, 2.500000e-01
  store double %11, ptr %10, align 8
  %exitcond.not = icmp eq i64 %5, %iter5
  br i1 %exitcond.not, label %bb2.loopexit, label %bb17

panic13:                                          ; preds = %bb7
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_26, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_6a9ee5954ba728aefc9a4b7d0101ebfa) #6
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_sum(i64 noundef %n, ptr noalias noundef nonnull readonly align 8 captures(none) %a.0, i64 noundef range(i64 0, 1152921504606846976) %a.1, ptr noalias noundef nonnull readonly align 8 captures(none) %b.0, i64 noundef range(i64 0, 1152921504606846976) %b.1, ptr noalias noundef nonnull writeonly align 8 captures(none) %c.0, i64 noundef range(i64 0, 1152921504606846976) %c.1) unnamed_addr #0 {
start:
  %_2715.not = icmp eq i64 %n, 0
  br i1 %_2715.not, label %bb8, label %bb7

bb1.loopexit:                                     ; preds = %bb6
  %indvars.iv.next = add i64 %indvars.iv, %n
  %exitcond22.not = icmp eq i64 %0, %n
  br i1 %exitcond22.not, label %bb8, label %bb7

bb8:                                              ; preds = %bb1.loopexit, %start
  ret void

bb7:                                              ; preds = %start, %bb1.loopexit
  %indvars.iv = phi i64 [ %indvars.iv.next, %bb1.loopexit ], [ 0, %start ]
  %iter.sroa.0.016 = phi i64 [ %0, %bb1.loopexit ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.016, 1
  %_15 = mul i64 %iter.sroa.0.016, %n
  br label %bb9

bb9:                                              ; preds = %bb7, %bb6
  %iter1.sroa.0.014 = phi i64 [ 0, %bb7 ], [ %1, %bb6 ]
  %1 = add nuw nsw i64 %iter1.sroa.0.014, 1
  br label %bb11

bb12:                                             ; preds = %bb5
  %_23 = add nuw nsw i64 %iter1.sroa.0.014, %_15
  %_26 = icmp ult i64 %_23, %c.1
  br i1 %_26, label %bb6, label %panic

bb11:                                             ; preds = %bb9, %bb5
  %iter2.sroa.0.013 = phi i64 [ 0, %bb9 ], [ %2, %bb5 ]
  %sum.sroa.0.012 = phi double [ 0.000000e+00, %bb9 ], [ %6, %bb5 ]
  %2 = add nuw nsw i64 %iter2.sroa.0.013, 1
  %_14 = add nuw nsw i64 %iter2.sroa.0.013, %_15
  %_17 = icmp ult i64 %_14, %a.1
  br i1 %_17, label %bb4, label %panic3

bb6:                                              ; preds = %bb12
  %3 = getelementptr inbounds nuw double, ptr %c.0, i64 %_23
  store double %6, ptr %3, align 8
  %exitcond21.not = icmp eq i64 %1, %n
  br i1 %exitcond21.not, label %bb1.loopexit, label %bb9

panic:                                            ; preds = %bb12
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_23, i64 noundef %c.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_da644dd1381e0f02f0dae820931d5125) #6
  unreachable

bb4:                                              ; preds = %bb11
  %_20 = mul i64 %iter2.sroa.0.013, %n
  %_19 = add i64 %_20, %iter1.sroa.0.014
  %_22 = icmp ult i64 %_19, %b.1
  br i1 %_22, label %bb5, label %panic4

panic3:                                           ; preds = %bb11
  %umax = tail call i64 @llvm.umax.i64(i64 %a.1, i64 %indvars.iv)
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d777ccdc5bc2fb905cc7a4c991ecbc14) #6
  unreachable

bb5:                                              ; preds = %bb4
  %4 = getelementptr inbounds nuw double, ptr %a.0, i64 %_14
  %_13 = load double, ptr %4, align 8, !noundef !3
  %5 = getelementptr inbounds nuw double, ptr %b.0, i64 %_19
  %_18 = load double, ptr %5, align 8, !noundef !3
  %_12 = fmul double %_13, %_18
  %6 = fadd double %sum.sroa.0.012, %_12
  %exitcond.not = icmp eq i64 %2, %n
  br i1 %exitcond.not, label %bb12, label %bb11

panic4:                                           ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_19, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_91930f3cfa21efb08ca5d7f38ad10d88) #6
  unreachable
}

; Function Attrs: nounwind nonlazybind uwtable
declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #1

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

; core::slice::index::slice_index_fail
; Function Attrs: cold noinline noreturn nonlazybind uwtable
declare void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef, i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umax.i64(i64, i64) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #5

attributes #0 = { noinline nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { cold minsize noinline noreturn nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { cold noinline noreturn nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { noinline noreturn }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
!4 = !{!"branch_weights", i32 4001, i32 4000000}
!5 = !{!6}
!6 = distinct !{!6, !7, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h1755d2769a95f5edE: %elt.0"}
!7 = distinct !{!7, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h1755d2769a95f5edE"}
!8 = !{!9}
!9 = distinct !{!9, !7, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h1755d2769a95f5edE: %elt.1"}
!10 = !{!11}
!11 = distinct !{!11, !12, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h106bd6bb720039a2E: %_2.0"}
!12 = distinct !{!12, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h106bd6bb720039a2E"}
!13 = !{!14}
!14 = distinct !{!14, !12, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h106bd6bb720039a2E: %_2.1"}
!15 = !{!11, !6}
!16 = !{!14, !9, !17}
!17 = distinct !{!17, !18, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE: %self"}
!18 = distinct !{!18, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4fold17ha059f8d06959d8afE"}
!19 = !{!14, !9}
!20 = !{!11, !6, !17}
