; ModuleID = 'slices.4700e16d-cgu.0'
source_filename = "slices.4700e16d-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%"core::panic::location::Location" = type { { [0 x i8]*, i64 }, i32, i32 }
%"unwind::libunwind::_Unwind_Exception" = type { i64, void (i32, %"unwind::libunwind::_Unwind_Exception"*)*, [6 x i64] }
%"unwind::libunwind::_Unwind_Context" = type { [0 x i8] }

@alloc122 = private unnamed_addr constant <{ [9 x i8] }> <{ [9 x i8] c"slices.rs" }>, align 1
@alloc73 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00!\00\00\00" }>, align 8
@alloc75 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\000\00\00\00" }>, align 8
@alloc77 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\0D\00\00\00\11\00\00\00" }>, align 8
@alloc79 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\1A\00\00\00\18\00\00\00" }>, align 8
@alloc81 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\1A\00\00\00'\00\00\00" }>, align 8
@alloc83 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00\1C\00\00\00\0D\00\00\00" }>, align 8
@alloc85 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00(\00\00\00" }>, align 8
@alloc87 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00=\00\00\00" }>, align 8
@alloc89 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00R\00\00\00" }>, align 8
@alloc91 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00e\00\00\00" }>, align 8
@alloc93 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00'\00\00\00\11\00\00\00" }>, align 8
@alloc95 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00,\00\00\00 \00\00\00" }>, align 8
@alloc97 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00,\00\00\00\11\00\00\00" }>, align 8
@alloc99 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00\15\00\00\00" }>, align 8
@alloc101 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00 \00\00\00" }>, align 8
@alloc103 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00'\00\00\00" }>, align 8
@alloc105 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\007\00\00\00\0D\00\00\00" }>, align 8
@alloc107 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00\15\00\00\00" }>, align 8
@alloc109 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00 \00\00\00" }>, align 8
@alloc111 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00'\00\00\00" }>, align 8
@alloc113 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00:\00\00\00\0D\00\00\00" }>, align 8
@alloc115 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00\22\00\00\00" }>, align 8
@alloc117 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00=\00\00\00" }>, align 8
@alloc119 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00D\00\00\00\0D\00\00\00" }>, align 8
@alloc121 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00M\00\00\00\14\00\00\00" }>, align 8
@alloc123 = private unnamed_addr constant <{ i8*, [16 x i8] }> <{ i8* getelementptr inbounds (<{ [9 x i8] }>, <{ [9 x i8] }>* @alloc122, i32 0, i32 0, i32 0), [16 x i8] c"\09\00\00\00\00\00\00\00N\00\00\00\09\00\00\00" }>, align 8

; Function Attrs: noinline nonlazybind uwtable
define void @whole_product(i64 %n, i64 %m, i64 %p, [0 x double]* noalias nocapture noundef nonnull readonly align 8 %a.0, i64 %a.1, [0 x double]* noalias nocapture noundef nonnull readonly align 8 %b.0, i64 %b.1, [0 x double]* noalias nocapture noundef nonnull align 8 %c.0, i64 %c.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not = icmp eq i64 %n, 0
  br i1 %.not, label %bb6, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %.not64 = icmp eq i64 %m, 0
  %.not65 = icmp eq i64 %p, 0
  br label %bb4

bb2.loopexit:                                     ; preds = %bb8.loopexit, %bb4
  %exitcond74.not = icmp eq i64 %0, %n
  br i1 %exitcond74.not, label %bb6, label %bb4

bb6:                                              ; preds = %bb2.loopexit, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb2.loopexit
  %iter.sroa.0.063 = phi i64 [ 0, %bb4.lr.ph ], [ %0, %bb2.loopexit ]
  %0 = add nuw i64 %iter.sroa.0.063, 1
  br i1 %.not64, label %bb2.loopexit, label %bb10.lr.ph

bb10.lr.ph:                                       ; preds = %bb4
  %_37 = mul i64 %iter.sroa.0.063, %p
  %_52 = mul i64 %iter.sroa.0.063, %m
  br label %bb10

bb8.loopexit:                                     ; preds = %bb21, %bb10
  %exitcond73.not = icmp eq i64 %1, %m
  br i1 %exitcond73.not, label %bb2.loopexit, label %bb10

bb10:                                             ; preds = %bb10.lr.ph, %bb8.loopexit
  %iter1.sroa.0.062 = phi i64 [ 0, %bb10.lr.ph ], [ %1, %bb8.loopexit ]
  %1 = add nuw i64 %iter1.sroa.0.062, 1
  br i1 %.not65, label %bb8.loopexit, label %bb16.lr.ph

bb16.lr.ph:                                       ; preds = %bb10
  %_51 = add i64 %iter1.sroa.0.062, %_52
  %_57 = icmp ult i64 %_51, %c.1
  %2 = getelementptr inbounds [0 x double], [0 x double]* %c.0, i64 0, i64 %_51
  br label %bb16

bb16:                                             ; preds = %bb16.lr.ph, %bb21
  %iter2.sroa.0.061 = phi i64 [ 0, %bb16.lr.ph ], [ %3, %bb21 ]
  %3 = add nuw i64 %iter2.sroa.0.061, 1
  %_36 = add nuw i64 %iter2.sroa.0.061, %_37
  %_42 = icmp ult i64 %_36, %a.1
  br i1 %_42, label %bb19, label %panic, !prof !2

bb19:                                             ; preds = %bb16
  %_45 = mul i64 %iter2.sroa.0.061, %m
  %_44 = add i64 %_45, %iter1.sroa.0.062
  %_50 = icmp ult i64 %_44, %b.1
  br i1 %_50, label %bb20, label %panic3, !prof !2

panic:                                            ; preds = %bb16
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_36, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc73 to %"core::panic::location::Location"*)) #5
  unreachable

bb20:                                             ; preds = %bb19
  br i1 %_57, label %bb21, label %panic4, !prof !2

panic3:                                           ; preds = %bb19
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_44, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc75 to %"core::panic::location::Location"*)) #5
  unreachable

bb21:                                             ; preds = %bb20
  %4 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_36
  %_35 = load double, double* %4, align 8
  %5 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_44
  %_43 = load double, double* %5, align 8
  %_34 = fmul double %_35, %_43
  %6 = load double, double* %2, align 8
  %7 = fadd double %6, %_34
  store double %7, double* %2, align 8
  %exitcond.not = icmp eq i64 %3, %p
  br i1 %exitcond.not, label %bb8.loopexit, label %bb16

panic4:                                           ; preds = %bb20
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_51, i64 %c.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc77 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_sum(i64 %n, [0 x double]* noalias nocapture noundef nonnull readonly align 8 %a.0, i64 %a.1, [0 x double]* noalias nocapture noundef nonnull readonly align 8 %b.0, i64 %b.1, [0 x double]* noalias nocapture noundef nonnull writeonly align 8 %c.0, i64 %c.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not = icmp eq i64 %n, 0
  br i1 %.not, label %bb6, label %bb4

bb8.bb2.loopexit_crit_edge:                       ; preds = %bb21
  %indvars.iv.next = add i64 %indvars.iv, %n
  %exitcond71.not = icmp eq i64 %0, %n
  br i1 %exitcond71.not, label %bb6, label %bb4

bb6:                                              ; preds = %bb8.bb2.loopexit_crit_edge, %start
  ret void

bb4:                                              ; preds = %start, %bb8.bb2.loopexit_crit_edge
  %indvars.iv = phi i64 [ %indvars.iv.next, %bb8.bb2.loopexit_crit_edge ], [ 0, %start ]
  %iter.sroa.0.065 = phi i64 [ %0, %bb8.bb2.loopexit_crit_edge ], [ 0, %start ]
  %0 = add nuw i64 %iter.sroa.0.065, 1
  %_36 = mul i64 %iter.sroa.0.065, %n
  br label %bb10

bb10:                                             ; preds = %bb4, %bb21
  %iter1.sroa.0.064 = phi i64 [ 0, %bb4 ], [ %1, %bb21 ]
  %1 = add nuw i64 %iter1.sroa.0.064, 1
  br label %bb16

bb14.bb18_crit_edge:                              ; preds = %bb20
  %_51 = add nuw i64 %iter1.sroa.0.064, %_36
  %_57 = icmp ult i64 %_51, %c.1
  br i1 %_57, label %bb21, label %panic4, !prof !2

bb16:                                             ; preds = %bb10, %bb20
  %sum.063 = phi double [ 0.000000e+00, %bb10 ], [ %5, %bb20 ]
  %iter2.sroa.0.062 = phi i64 [ 0, %bb10 ], [ %2, %bb20 ]
  %2 = add nuw i64 %iter2.sroa.0.062, 1
  %_35 = add nuw i64 %iter2.sroa.0.062, %_36
  %_41 = icmp ult i64 %_35, %a.1
  br i1 %_41, label %bb19, label %panic, !prof !2

bb19:                                             ; preds = %bb16
  %_44 = mul i64 %iter2.sroa.0.062, %n
  %_43 = add i64 %_44, %iter1.sroa.0.064
  %_49 = icmp ult i64 %_43, %b.1
  br i1 %_49, label %bb20, label %panic3, !prof !2

panic:                                            ; preds = %bb16
  %umax = call i64 @llvm.umax.i64(i64 %a.1, i64 %indvars.iv)
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %umax, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc79 to %"core::panic::location::Location"*)) #5
  unreachable

bb20:                                             ; preds = %bb19
  %3 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_35
  %_34 = load double, double* %3, align 8
  %4 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_43
  %_42 = load double, double* %4, align 8
  %_33 = fmul double %_34, %_42
  %5 = fadd double %sum.063, %_33
  %exitcond.not = icmp eq i64 %2, %n
  br i1 %exitcond.not, label %bb14.bb18_crit_edge, label %bb16

panic3:                                           ; preds = %bb19
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_43, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc81 to %"core::panic::location::Location"*)) #5
  unreachable

bb21:                                             ; preds = %bb14.bb18_crit_edge
  %6 = getelementptr inbounds [0 x double], [0 x double]* %c.0, i64 0, i64 %_51
  store double %5, double* %6, align 8
  %exitcond70.not = icmp eq i64 %1, %n
  br i1 %exitcond70.not, label %bb8.bb2.loopexit_crit_edge, label %bb10

panic4:                                           ; preds = %bb14.bb18_crit_edge
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_51, i64 %c.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc83 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_stencil(i64 %steps, i64 %n, [0 x double]* noalias nocapture noundef nonnull align 8 %a.0, i64 %a.1, [0 x double]* noalias nocapture noundef nonnull align 8 %b.0, i64 %b.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not = icmp eq i64 %steps, 0
  br i1 %.not, label %bb6, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %_15 = add i64 %n, -1
  %0 = icmp ugt i64 %_15, 1
  br label %bb4

bb2.loopexit:                                     ; preds = %bb25.loopexit, %bb4, %bb25.preheader
  %exitcond148.not = icmp eq i64 %1, %steps
  br i1 %exitcond148.not, label %bb6, label %bb4

bb6:                                              ; preds = %bb2.loopexit, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb2.loopexit
  %iter.sroa.0.0125 = phi i64 [ 0, %bb4.lr.ph ], [ %1, %bb2.loopexit ]
  %1 = add nuw i64 %iter.sroa.0.0125, 1
  br i1 %0, label %bb16.lr.ph, label %bb2.loopexit

bb8.loopexit:                                     ; preds = %bb23
  %exitcond145.not = icmp eq i64 %2, %_15
  br i1 %exitcond145.not, label %bb25.preheader, label %bb16.lr.ph

bb25.preheader:                                   ; preds = %bb8.loopexit
  br i1 %0, label %bb33.lr.ph, label %bb2.loopexit

bb16.lr.ph:                                       ; preds = %bb4, %bb8.loopexit
  %iter1.sroa.0.0122 = phi i64 [ %2, %bb8.loopexit ], [ 1, %bb4 ]
  %2 = add nuw i64 %iter1.sroa.0.0122, 1
  %_39 = add i64 %iter1.sroa.0.0122, -1
  %_38 = mul i64 %_39, %n
  %_47 = mul i64 %2, %n
  %_57 = mul i64 %iter1.sroa.0.0122, %n
  br label %bb16

bb16:                                             ; preds = %bb16.lr.ph, %bb23
  %iter2.sroa.0.0121 = phi i64 [ 1, %bb16.lr.ph ], [ %3, %bb23 ]
  %3 = add nuw i64 %iter2.sroa.0.0121, 1
  %_37 = add i64 %iter2.sroa.0.0121, %_38
  %_44 = icmp ult i64 %_37, %a.1
  br i1 %_44, label %bb19, label %panic, !prof !2

bb19:                                             ; preds = %bb16
  %_46 = add i64 %iter2.sroa.0.0121, %_47
  %_53 = icmp ult i64 %_46, %a.1
  br i1 %_53, label %bb20, label %panic5, !prof !2

panic:                                            ; preds = %bb16
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_37, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc85 to %"core::panic::location::Location"*)) #5
  unreachable

bb20:                                             ; preds = %bb19
  %_56 = add i64 %iter2.sroa.0.0121, %_57
  %_55 = add i64 %_56, -1
  %_62 = icmp ult i64 %_55, %a.1
  br i1 %_62, label %bb21, label %panic6, !prof !2

panic5:                                           ; preds = %bb19
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_46, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc87 to %"core::panic::location::Location"*)) #5
  unreachable

bb21:                                             ; preds = %bb20
  %_64 = add i64 %_56, 1
  %_71 = icmp ult i64 %_64, %a.1
  br i1 %_71, label %bb22, label %panic7, !prof !2

panic6:                                           ; preds = %bb20
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_55, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc89 to %"core::panic::location::Location"*)) #5
  unreachable

bb22:                                             ; preds = %bb21
  %_78 = icmp ult i64 %_56, %b.1
  br i1 %_78, label %bb23, label %panic8, !prof !2

panic7:                                           ; preds = %bb21
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_64, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc91 to %"core::panic::location::Location"*)) #5
  unreachable

bb23:                                             ; preds = %bb22
  %4 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_37
  %_36 = load double, double* %4, align 8
  %5 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_46
  %_45 = load double, double* %5, align 8
  %_35 = fadd double %_36, %_45
  %6 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_55
  %_54 = load double, double* %6, align 8
  %_34 = fadd double %_35, %_54
  %7 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_64
  %_63 = load double, double* %7, align 8
  %_33 = fadd double %_34, %_63
  %8 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_56
  %9 = fmul double %_33, 2.500000e-01
  store double %9, double* %8, align 8
  %exitcond.not = icmp eq i64 %3, %_15
  br i1 %exitcond.not, label %bb8.loopexit, label %bb16

panic8:                                           ; preds = %bb22
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_56, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc93 to %"core::panic::location::Location"*)) #5
  unreachable

bb25.loopexit:                                    ; preds = %bb37
  %exitcond147.not = icmp eq i64 %10, %_15
  br i1 %exitcond147.not, label %bb2.loopexit, label %bb33.lr.ph

bb33.lr.ph:                                       ; preds = %bb25.preheader, %bb25.loopexit
  %iter3.sroa.0.0124 = phi i64 [ %10, %bb25.loopexit ], [ 1, %bb25.preheader ]
  %10 = add nuw i64 %iter3.sroa.0.0124, 1
  %_101 = mul i64 %iter3.sroa.0.0124, %n
  br label %bb33

bb33:                                             ; preds = %bb33.lr.ph, %bb37
  %iter4.sroa.0.0123 = phi i64 [ 1, %bb33.lr.ph ], [ %11, %bb37 ]
  %11 = add nuw i64 %iter4.sroa.0.0123, 1
  %_100 = add i64 %iter4.sroa.0.0123, %_101
  %_106 = icmp ult i64 %_100, %b.1
  br i1 %_106, label %bb36, label %panic11, !prof !2

bb36:                                             ; preds = %bb33
  %_113 = icmp ult i64 %_100, %a.1
  br i1 %_113, label %bb37, label %panic12, !prof !2

panic11:                                          ; preds = %bb33
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_100, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc95 to %"core::panic::location::Location"*)) #5
  unreachable

bb37:                                             ; preds = %bb36
  %12 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_100
  %_99 = load double, double* %12, align 8
  %13 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_100
  store double %_99, double* %13, align 8
  %exitcond146.not = icmp eq i64 %11, %_15
  br i1 %exitcond146.not, label %bb25.loopexit, label %bb33

panic12:                                          ; preds = %bb36
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_100, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc97 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_line(i64 %steps, [0 x double]* noalias nocapture noundef nonnull align 8 %a.0, i64 %a.1, [0 x double]* noalias nocapture noundef nonnull align 8 %b.0, i64 %b.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not = icmp eq i64 %steps, 0
  br i1 %.not, label %bb6, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %_14 = add i64 %a.1, -1
  %0 = icmp ugt i64 %_14, 1
  %1 = add i64 %a.1, 1
  %umax = call i64 @llvm.umax.i64(i64 %a.1, i64 1)
  %umax104 = call i64 @llvm.umax.i64(i64 %a.1, i64 2)
  %2 = add i64 %umax104, -1
  %umax106 = call i64 @llvm.umax.i64(i64 %b.1, i64 1)
  %3 = add i64 %b.1, 1
  %umax111 = call i64 @llvm.umax.i64(i64 %b.1, i64 2)
  %4 = add i64 %umax111, -1
  br label %bb4

bb2.loopexit:                                     ; preds = %bb26, %bb4, %bb18.preheader
  %exitcond115.not = icmp eq i64 %5, %steps
  br i1 %exitcond115.not, label %bb6, label %bb4

bb6:                                              ; preds = %bb2.loopexit, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb2.loopexit
  %iter.sroa.0.082 = phi i64 [ 0, %bb4.lr.ph ], [ %5, %bb2.loopexit ]
  %5 = add nuw i64 %iter.sroa.0.082, 1
  br i1 %0, label %bb10, label %bb2.loopexit

bb18.preheader:                                   ; preds = %bb16
  br i1 %0, label %bb20, label %bb2.loopexit

bb10:                                             ; preds = %bb4, %bb16
  %iter1.sroa.0.080 = phi i64 [ %6, %bb16 ], [ 1, %bb4 ]
  %6 = add nuw i64 %iter1.sroa.0.080, 1
  %_26 = add i64 %iter1.sroa.0.080, -1
  %exitcond.not = icmp eq i64 %iter1.sroa.0.080, %1
  br i1 %exitcond.not, label %panic, label %bb13, !prof !3

bb13:                                             ; preds = %bb10
  %exitcond103.not = icmp eq i64 %iter1.sroa.0.080, %umax
  br i1 %exitcond103.not, label %panic3, label %bb14, !prof !3

panic:                                            ; preds = %bb10
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_26, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc99 to %"core::panic::location::Location"*)) #5
  unreachable

bb14:                                             ; preds = %bb13
  %exitcond105.not = icmp eq i64 %iter1.sroa.0.080, %2
  br i1 %exitcond105.not, label %panic4, label %bb15, !prof !3

panic3:                                           ; preds = %bb13
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %umax, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc101 to %"core::panic::location::Location"*)) #5
  unreachable

bb15:                                             ; preds = %bb14
  %exitcond107.not = icmp eq i64 %iter1.sroa.0.080, %umax106
  br i1 %exitcond107.not, label %panic5, label %bb16, !prof !3

panic4:                                           ; preds = %bb14
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %6, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc103 to %"core::panic::location::Location"*)) #5
  unreachable

bb16:                                             ; preds = %bb15
  %7 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_26
  %_25 = load double, double* %7, align 8
  %8 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %iter1.sroa.0.080
  %_30 = load double, double* %8, align 8
  %_24 = fadd double %_25, %_30
  %9 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %6
  %_34 = load double, double* %9, align 8
  %_23 = fadd double %_24, %_34
  %10 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %iter1.sroa.0.080
  %11 = fdiv double %_23, 3.000000e+00
  store double %11, double* %10, align 8
  %exitcond108.not = icmp eq i64 %6, %_14
  br i1 %exitcond108.not, label %bb18.preheader, label %bb10

panic5:                                           ; preds = %bb15
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %umax106, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc105 to %"core::panic::location::Location"*)) #5
  unreachable

bb20:                                             ; preds = %bb18.preheader, %bb26
  %iter2.sroa.0.081 = phi i64 [ %12, %bb26 ], [ 1, %bb18.preheader ]
  %12 = add nuw i64 %iter2.sroa.0.081, 1
  %_56 = add i64 %iter2.sroa.0.081, -1
  %exitcond109.not = icmp eq i64 %iter2.sroa.0.081, %3
  br i1 %exitcond109.not, label %panic7, label %bb23, !prof !3

bb23:                                             ; preds = %bb20
  %exitcond110.not = icmp eq i64 %iter2.sroa.0.081, %umax106
  br i1 %exitcond110.not, label %panic8, label %bb24, !prof !3

panic7:                                           ; preds = %bb20
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_56, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc107 to %"core::panic::location::Location"*)) #5
  unreachable

bb24:                                             ; preds = %bb23
  %exitcond112.not = icmp eq i64 %iter2.sroa.0.081, %4
  br i1 %exitcond112.not, label %panic9, label %bb25, !prof !3

panic8:                                           ; preds = %bb23
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %umax106, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc109 to %"core::panic::location::Location"*)) #5
  unreachable

bb25:                                             ; preds = %bb24
  %exitcond113.not = icmp eq i64 %iter2.sroa.0.081, %umax
  br i1 %exitcond113.not, label %panic10, label %bb26, !prof !3

panic9:                                           ; preds = %bb24
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %12, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc111 to %"core::panic::location::Location"*)) #5
  unreachable

bb26:                                             ; preds = %bb25
  %13 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_56
  %_55 = load double, double* %13, align 8
  %14 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %iter2.sroa.0.081
  %_60 = load double, double* %14, align 8
  %_54 = fadd double %_55, %_60
  %15 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %12
  %_64 = load double, double* %15, align 8
  %_53 = fadd double %_54, %_64
  %16 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %iter2.sroa.0.081
  %17 = fdiv double %_53, 3.000000e+00
  store double %17, double* %16, align 8
  %exitcond114.not = icmp eq i64 %12, %_14
  br i1 %exitcond114.not, label %bb2.loopexit, label %bb20

panic10:                                          ; preds = %bb25
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %umax, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc113 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_inclusive(i64 %n, [0 x double]* noalias nocapture noundef nonnull readonly align 8 %a.0, i64 %a.1, [0 x double]* noalias nocapture noundef nonnull writeonly align 8 %b.0, i64 %b.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not.i.i.i92 = icmp eq i64 %n, 0
  br i1 %.not.i.i.i92, label %bb7, label %bb3.i.i.lr.ph

bb3.i.i.lr.ph:                                    ; preds = %start
  %_27 = add i64 %n, 2
  br label %bb3.i.i22.lr.ph

bb3.loopexit:                                     ; preds = %bb17
  %.not.i.i.i = icmp ugt i64 %spec.select, %n
  %or.cond = select i1 %not., i1 true, i1 %.not.i.i.i
  br i1 %or.cond, label %bb7, label %bb3.i.i22.lr.ph

bb3.i.i22.lr.ph:                                  ; preds = %bb3.loopexit, %bb3.i.i.lr.ph
  %iter.sroa.0.093 = phi i64 [ 1, %bb3.i.i.lr.ph ], [ %spec.select, %bb3.loopexit ]
  %0 = icmp ult i64 %iter.sroa.0.093, %n
  %1 = zext i1 %0 to i64
  %spec.select = add nuw i64 %iter.sroa.0.093, %1
  %not. = xor i1 %0, true
  %_25 = add i64 %iter.sroa.0.093, -1
  %_24 = mul i64 %_25, %_27
  %_35 = mul i64 %iter.sroa.0.093, %_27
  br label %bb3.i.i22

bb7:                                              ; preds = %bb3.loopexit, %start
  ret void

bb3.i.i22:                                        ; preds = %bb3.i.i22.lr.ph, %bb17
  %iter1.sroa.0.091 = phi i64 [ 1, %bb3.i.i22.lr.ph ], [ %spec.select81, %bb17 ]
  %2 = icmp ult i64 %iter1.sroa.0.091, %n
  %3 = zext i1 %2 to i64
  %spec.select81 = add nuw i64 %iter1.sroa.0.091, %3
  %not.83 = xor i1 %2, true
  %_23 = add i64 %iter1.sroa.0.091, %_24
  %_31 = icmp ult i64 %_23, %a.1
  br i1 %_31, label %bb15, label %panic, !prof !2

bb15:                                             ; preds = %bb3.i.i22
  %4 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_23
  %_22 = load double, double* %4, align 8
  %_34 = add i64 %iter1.sroa.0.091, %_35
  %_33 = add i64 %_34, 1
  %_41 = icmp ult i64 %_33, %a.1
  br i1 %_41, label %bb16, label %panic2, !prof !2

panic:                                            ; preds = %bb3.i.i22
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_23, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc115 to %"core::panic::location::Location"*)) #5
  unreachable

bb16:                                             ; preds = %bb15
  %_49 = icmp ult i64 %_34, %b.1
  br i1 %_49, label %bb17, label %panic3, !prof !2

panic2:                                           ; preds = %bb15
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_33, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc117 to %"core::panic::location::Location"*)) #5
  unreachable

bb17:                                             ; preds = %bb16
  %5 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_33
  %_32 = load double, double* %5, align 8
  %6 = getelementptr inbounds [0 x double], [0 x double]* %b.0, i64 0, i64 %_34
  %7 = fadd double %_22, %_32
  store double %7, double* %6, align 8
  %.not.i.i.i20 = icmp ugt i64 %spec.select81, %n
  %or.cond84 = select i1 %not.83, i1 true, i1 %.not.i.i.i20
  br i1 %or.cond84, label %bb3.loopexit, label %bb3.i.i22

panic3:                                           ; preds = %bb16
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %_34, i64 %b.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc119 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: noinline nonlazybind uwtable
define void @whole_rows(i64 %n, [0 x double]* noalias noundef nonnull readonly align 8 %a.0, i64 %a.1, [0 x double]* noalias noundef nonnull readonly align 8 %x.0, i64 %x.1, [0 x double]* noalias nocapture noundef nonnull writeonly align 8 %y.0, i64 %y.1) unnamed_addr #0 personality i32 (i32, i32, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*)* @rust_eh_personality {
start:
  %.not = icmp eq i64 %n, 0
  br i1 %.not, label %bb6, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %0 = icmp ugt i64 %n, %x.1
  %.0.sroa.speculated.i.i.i.i.i.i = select i1 %0, i64 %x.1, i64 %n
  %_2.i.i4.i.i.i.i.not = icmp eq i64 %.0.sroa.speculated.i.i.i.i.i.i, 0
  br label %bb4

bb6:                                              ; preds = %bb12, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb12
  %iter.sroa.0.045 = phi i64 [ 0, %bb4.lr.ph ], [ %1, %bb12 ]
  %1 = add nuw i64 %iter.sroa.0.045, 1
  %_18 = mul i64 %iter.sroa.0.045, %n
  %_21 = mul i64 %1, %n
  %_3.i.i9 = icmp ult i64 %_21, %_18
  br i1 %_3.i.i9, label %bb1.i.i, label %bb2.i.i10

bb2.i.i10:                                        ; preds = %bb4
  %_9.i.i = icmp ugt i64 %_21, %a.1
  br i1 %_9.i.i, label %bb3.i.i, label %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit"

bb1.i.i:                                          ; preds = %bb4
; call core::slice::index::slice_index_order_fail
  tail call void @_ZN4core5slice5index22slice_index_order_fail17h4bbaef7660f10489E(i64 %_18, i64 %_21, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc121 to %"core::panic::location::Location"*)) #5, !noalias !4
  unreachable

bb3.i.i:                                          ; preds = %bb2.i.i10
; call core::slice::index::slice_end_index_len_fail
  tail call void @_ZN4core5slice5index24slice_end_index_len_fail17h55a7d7850dc2f988E(i64 %_21, i64 %a.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc121 to %"core::panic::location::Location"*)) #5, !noalias !4
  unreachable

"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit": ; preds = %bb2.i.i10
  %2 = getelementptr inbounds [0 x double], [0 x double]* %a.0, i64 0, i64 %_18
  br i1 %_2.i.i4.i.i.i.i.not, label %_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E.exit, label %bb3.i.i.i.i

bb3.i.i.i.i:                                      ; preds = %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit", %bb3.i.i.i.i
  %accum.05.i.i.i.i = phi double [ %8, %bb3.i.i.i.i ], [ 0.000000e+00, %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit" ]
  %3 = phi i64 [ %4, %bb3.i.i.i.i ], [ 0, %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit" ]
  %4 = add nuw i64 %3, 1
  %5 = getelementptr inbounds double, double* %2, i64 %3
  %6 = getelementptr inbounds [0 x double], [0 x double]* %x.0, i64 0, i64 %3
  tail call void @llvm.experimental.noalias.scope.decl(metadata !9) #6
  tail call void @llvm.experimental.noalias.scope.decl(metadata !12) #6
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14) #6
  tail call void @llvm.experimental.noalias.scope.decl(metadata !17) #6
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19) #6
  tail call void @llvm.experimental.noalias.scope.decl(metadata !22) #6
  %_3.i.i.i.i.i.i.i = load double, double* %5, align 8, !alias.scope !24, !noalias !25
  %_4.i.i.i.i.i.i.i = load double, double* %6, align 8, !alias.scope !34, !noalias !35
  %7 = fmul double %_3.i.i.i.i.i.i.i, %_4.i.i.i.i.i.i.i
  %8 = fadd double %accum.05.i.i.i.i, %7
  %exitcond.not.i.i.i.i = icmp eq i64 %4, %.0.sroa.speculated.i.i.i.i.i.i
  br i1 %exitcond.not.i.i.i.i, label %_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E.exit, label %bb3.i.i.i.i

_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E.exit: ; preds = %bb3.i.i.i.i, %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit"
  %accum.0.lcssa.i.i.i.i = phi double [ 0.000000e+00, %"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE.exit" ], [ %8, %bb3.i.i.i.i ]
  %exitcond.not = icmp eq i64 %iter.sroa.0.045, %y.1
  br i1 %exitcond.not, label %panic, label %bb12, !prof !3

bb12:                                             ; preds = %_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E.exit
  %9 = getelementptr inbounds [0 x double], [0 x double]* %y.0, i64 0, i64 %iter.sroa.0.045
  store double %accum.0.lcssa.i.i.i.i, double* %9, align 8
  %exitcond55.not = icmp eq i64 %1, %n
  br i1 %exitcond55.not, label %bb6, label %bb4

panic:                                            ; preds = %_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E.exit
; call core::panicking::panic_bounds_check
  tail call void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64 %y.1, i64 %y.1, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24) bitcast (<{ i8*, [16 x i8] }>* @alloc123 to %"core::panic::location::Location"*)) #5
  unreachable
}

; Function Attrs: nonlazybind uwtable
declare noundef i32 @rust_eh_personality(i32, i32 noundef, i64, %"unwind::libunwind::_Unwind_Exception"*, %"unwind::libunwind::_Unwind_Context"*) unnamed_addr #1

; core::slice::index::slice_index_order_fail
; Function Attrs: cold noinline noreturn nonlazybind uwtable
declare void @_ZN4core5slice5index22slice_index_order_fail17h4bbaef7660f10489E(i64, i64, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24)) unnamed_addr #2

; core::slice::index::slice_end_index_len_fail
; Function Attrs: cold noinline noreturn nonlazybind uwtable
declare void @_ZN4core5slice5index24slice_end_index_len_fail17h55a7d7850dc2f988E(i64, i64, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24)) unnamed_addr #2

; core::panicking::panic_bounds_check
; Function Attrs: cold noinline noreturn nonlazybind uwtable
declare void @_ZN4core9panicking18panic_bounds_check17haa0aa704ba684d7fE(i64, i64, %"core::panic::location::Location"* noalias noundef readonly align 8 dereferenceable(24)) unnamed_addr #2

; Function Attrs: inaccessiblememonly nofree nosync nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata) #3

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare i64 @llvm.umax.i64(i64, i64) #4

attributes #0 = { noinline nonlazybind uwtable "probe-stack"="__rust_probestack" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind uwtable "probe-stack"="__rust_probestack" "target-cpu"="x86-64" }
attributes #2 = { cold noinline noreturn nonlazybind uwtable "probe-stack"="__rust_probestack" "target-cpu"="x86-64" }
attributes #3 = { inaccessiblememonly nofree nosync nounwind willreturn }
attributes #4 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { noreturn }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 7, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"branch_weights", i32 2000, i32 1}
!3 = !{!"branch_weights", i32 1, i32 2000}
!4 = !{!5, !7}
!5 = distinct !{!5, !6, !"_ZN106_$LT$core..ops..range..Range$LT$usize$GT$$u20$as$u20$core..slice..index..SliceIndex$LT$$u5b$T$u5d$$GT$$GT$5index17h3089c22a363320f3E: %slice.0"}
!6 = distinct !{!6, !"_ZN106_$LT$core..ops..range..Range$LT$usize$GT$$u20$as$u20$core..slice..index..SliceIndex$LT$$u5b$T$u5d$$GT$$GT$5index17h3089c22a363320f3E"}
!7 = distinct !{!7, !8, !"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE: %self.0"}
!8 = distinct !{!8, !"_ZN4core5slice5index74_$LT$impl$u20$core..ops..index..Index$LT$I$GT$$u20$for$u20$$u5b$T$u5d$$GT$5index17h3fe123e986759c1cE"}
!9 = !{!10}
!10 = distinct !{!10, !11, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h7ad04c673052ecfdE: %elt.0"}
!11 = distinct !{!11, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h7ad04c673052ecfdE"}
!12 = !{!13}
!13 = distinct !{!13, !11, !"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h7ad04c673052ecfdE: %elt.1"}
!14 = !{!15}
!15 = distinct !{!15, !16, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h2351164b7033e89aE: %_2.0"}
!16 = distinct !{!16, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h2351164b7033e89aE"}
!17 = !{!18}
!18 = distinct !{!18, !16, !"_ZN6slices10whole_rows28_$u7b$$u7b$closure$u7d$$u7d$17h2351164b7033e89aE: %_2.1"}
!19 = !{!20}
!20 = distinct !{!20, !21, !"_ZN64_$LT$$RF$f64$u20$as$u20$core..ops..arith..Mul$LT$$RF$f64$GT$$GT$3mul17h5fffa8d50b328853E: %self"}
!21 = distinct !{!21, !"_ZN64_$LT$$RF$f64$u20$as$u20$core..ops..arith..Mul$LT$$RF$f64$GT$$GT$3mul17h5fffa8d50b328853E"}
!22 = !{!23}
!23 = distinct !{!23, !21, !"_ZN64_$LT$$RF$f64$u20$as$u20$core..ops..arith..Mul$LT$$RF$f64$GT$$GT$3mul17h5fffa8d50b328853E: %other"}
!24 = !{!20, !15, !10}
!25 = !{!23, !18, !13, !26, !28, !30, !32}
!26 = distinct !{!26, !27, !"_ZN4core4iter6traits8iterator8Iterator4fold17h0844f44633906c47E: %self"}
!27 = distinct !{!27, !"_ZN4core4iter6traits8iterator8Iterator4fold17h0844f44633906c47E"}
!28 = distinct !{!28, !29, !"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5ff16ef4b4dfc99eE: %self"}
!29 = distinct !{!29, !"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h5ff16ef4b4dfc99eE"}
!30 = distinct !{!30, !31, !"_ZN54_$LT$f64$u20$as$u20$core..iter..traits..accum..Sum$GT$3sum17h39695f72d9a9a1c5E: %iter"}
!31 = distinct !{!31, !"_ZN54_$LT$f64$u20$as$u20$core..iter..traits..accum..Sum$GT$3sum17h39695f72d9a9a1c5E"}
!32 = distinct !{!32, !33, !"_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E: %self"}
!33 = distinct !{!33, !"_ZN4core4iter6traits8iterator8Iterator3sum17h1c811d986a72c8d2E"}
!34 = !{!23, !18, !13}
!35 = !{!20, !15, !10, !26, !28, !30, !32}
