// Generated from lua/ by `npm run generate`. Do not edit.

import type { Script } from "../script.js";
import * as include from "./include.generated.js";

export const bloomAdd: Script<{ settings: string; positions: string; resendMs: number }> = {
  args: ["settings","positions","resendMs"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[3])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_settings=ARGV[1]\n", include.bloom_check_0, include.bloom_check_2, "local a,b=bloom_check()\nif not a then\nredis.call(\"SET\",KEYS[2],ARGS_settings)end\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return b or bloom_visit(true)end)\n", include.closing],
  sha: "d02e6b7e61336516d218fca67f9b7576220ec32c",
  keyLockingSha: "363d26399d015ada770e6fe0e77bf91ec7c56821",
};

export const bloomHas: Script<{ settings: string; positions: string }> = {
  args: ["settings","positions"],
  parts: [include.lateness_refusal_0, include.bloom_check_0, "local ARGS_settings=ARGV[1]\n", include.bloom_check_2, "local ___,__refusal=bloom_check()\n", include.bloom_visit_0, "local ARGS_positions=ARGV[2]\n", include.bloom_visit_7, include.text_concat_0, include.bloom_visit_14, "return __refusal or bloom_visit(false)\n", include.closing],
  sha: "fbca413dfc5d108525a0d65df33fbd049feb481c",
  keyLockingSha: "782a3f384bee738f8d7a12187c6068a2a93906f8",
};

export const counterAdd: Script<{ resendMs: number; delta: number }> = {
  args: ["resendMs","delta"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_delta=tonumber(ARGV[2])\nlocal a=tonumber(redis.call(\"GET\",KEYS[1])or\"0\")+ARGS_delta\nlocal __LARGEST_SAFE_INTEGER=2^53-1\nif math.abs(a)>__LARGEST_SAFE_INTEGER then\nreturn\"overflow\"end\n", include.text_number_0, "redis.call(\"SET\",KEYS[1],text_number(a))\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",a})end)\n", include.closing],
  sha: "f40364c48dd15f023d39051f34877610d564da9f",
  keyLockingSha: "2a6815aa3c01356dc64154e0871d28b20d7417f1",
};

export const counterGet: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, include.text_reply_0, include.text_join_0, include.text_number_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"value\",redis.call(\"GET\",KEYS[1])or\"0\"})\n", include.closing],
  sha: "4639050ab447645679799ac785de76eb7381ec8e",
  keyLockingSha: "bc6bd1566a8fe1284e5a8eaf22289225ac2864b6",
};

export const counterSet: Script<{ resendMs: number; value: string; expected: string }> = {
  args: ["resendMs","value","expected"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_expected=ARGV[3]\nif ARGS_expected~=\"any\"and(redis.call(\"GET\",KEYS[1])or\"0\")~=ARGS_expected then\nreturn\"differs\"end\nlocal ARGS_value=ARGV[2]\nredis.call(\"SET\",KEYS[1],ARGS_value)\nreturn\"set\"end)\n", include.closing],
  sha: "654a42b1cba1737b0bfedc8153164600a596bf83",
  keyLockingSha: "218f2f91842c2331e96b636a3ad928d1909235d7",
};

export const inventoryAdd: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; owner: string; lines: string }> = {
  args: ["resendMs","stamp","insists","id","owner","lines"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.replay_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, "local ARGS_lines=ARGV[6]\n", include.order_2_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, include.reservations__bit_prefix_0, include.tally_recount_0, include.reservations_live_units_0, include.reservations__counted_units_2, include.tally_recount_3, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_5, "local ARGS_id=ARGV[4]\n", include.line_open_0, include.reservations_find_0, include.line_open_1, "local ARGS_owner=ARGV[5]\n", include.line_open_2, include.sales_read_0, include.line_open_3, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_9, include.line_prepare_1, include.sales_units_sold_0, include.sales_record_1, include.sales_sold_to_0, include.sales_record_8, include.order_refusal_0, include.order__prepare_5, include.order__open_lines_0, include.order_change_18, include.stamp_note_0, include.order_change_19, "return order_change(function(a)\nlocal b=a[1]\nif b.record then\nreturn text_reply({\"added\",b.record.units})end\n", include.line_available_0, "local c=b.units<0 and 0-line_available(b,-b.units)or b.units\nb.next={record={status=\"added\",units=c,owner=\"\"}}\nreturn text_reply({\"added\",c}),true end)\n", include.closing],
  sha: "4e71d7922caec8a3ed4906e4308f8e124555d724",
  keyLockingSha: "d4e152674d9646cfc1585c58f3387c567b1627ca",
};

export const inventoryCancel: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; owner: string; lines: string }> = {
  args: ["resendMs","stamp","insists","id","owner","lines"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.replay_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, "local ARGS_lines=ARGV[6]\n", include.order_2_0, include.order_change_unless_finished_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_owner=ARGV[5]\n", include.sales_units_sold_0, include.order_refusal_0, include.order__open_lines_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_5, "local ARGS_id=ARGV[4]\n", include.line_open_0, include.reservations_find_0, include.line_open_1, include.line_open_2, include.sales_read_0, include.line_open_3, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_9, include.reservations__bit_prefix_0, include.tally_recount_0, include.reservations_live_units_0, include.reservations__counted_units_2, include.tally_recount_3, include.line_prepare_1, include.sales_record_1, include.sales_sold_to_0, include.sales_record_8, include.order__prepare_5, include.order_change_18, include.stamp_note_0, include.order_change_19, include.order_change_unless_finished_1, include.order_agreement_0, include.order__finished_9, "return order_change_unless_finished(function(a)\nfor b,c in ipairs(a)do\nc.next=c.stored_hold and{}end\nreturn\"cancelled\",true end)\n", include.closing],
  sha: "7e8d4b0543fd964ff44ad15506c179c9247277a9",
  keyLockingSha: "72d4e2e885fd02fd30d0ba8f9a9969f1735517af",
};

export const inventoryClear: Script<{ resendMs: number; stamp: number; insists: boolean }> = {
  args: ["resendMs","stamp","insists"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.clock_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, "local __sales_key,__reservations_key,__cleared_key=KEYS[1],KEYS[2],KEYS[3]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\nlocal b=math.max(tonumber(a or\"0\"),tonumber(redis.call(\"HGET\",__sales_key,\"changed\")or\"0\"))\n", include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.text_number_0, "if not(stamp.is_recent and stamp_follows(b))then\n", include.stamp_late_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.stamp_late_1, "return stamp_late(b)end\nredis.call(\"UNLINK\",__sales_key,__reservations_key)\n", include.stamp_note_0, "stamp_note(__cleared_key,b)\nreturn\"cleared\"end,__cleared_key)\n", include.closing],
  sha: "f0f2ca6ac87c55403e8480656712b977e06e47cb",
  keyLockingSha: "5c408771b63ba566905b26ae847dcf34bb67370b",
};

export const inventoryConfirm: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; owner: string; lines: string }> = {
  args: ["resendMs","stamp","insists","id","owner","lines"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.replay_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, "local ARGS_lines=ARGV[6]\n", include.order_2_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_owner=ARGV[5]\n", include.reservations__bit_prefix_0, include.reservations_live_units_0, include.reservations__counted_units_2, include.tally_recount_0, include.tally_recount_3, include.sales_units_sold_0, include.sales_sold_to_0, include.order_refusal_0, include.order_agreement_0, include.order_change_unless_finished_0, include.order__open_lines_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_5, "local ARGS_id=ARGV[4]\n", include.line_open_0, include.reservations_find_0, include.line_open_1, include.line_open_2, include.sales_read_0, include.line_open_3, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_9, include.line_prepare_1, include.sales_record_1, include.sales_record_8, include.order__prepare_5, include.order_change_18, include.stamp_note_0, include.order_change_19, include.order_change_unless_finished_1, include.order__finished_9, "return order_change_unless_finished(function(a)\n", include.line_refusal_0, include.line_available_0, include.line_refusal_2, "for b,c in ipairs(a)do\nif c.units<0 and not c.held then\nreturn order_refusal(\"expired\",c)end\nlocal d=math.min(c.units<0 and c.held.units or c.units,c.cap)\nlocal e=ARGS_owner~=\"\"and ARGS_owner~=c.owner and\"mismatch\"or line_refusal(c,d)\nif e then\nreturn order_refusal(e,c)end\nc.next={record={status=\"confirmed\",units=d,owner=c.owner}}\nc.units=d end\na[1].totals.is_partial=#a>1\nreturn order_agreement(\"confirmed\"),true end,true)\n", include.closing],
  sha: "929a5b03846049bd2be460dfb505041fd2ef86c4",
  keyLockingSha: "84aedf4cbb2f84b7115fb5d1ec2689a6f4f3b3c2",
};

export const inventoryGet: Script<{ id: string }> = {
  args: ["id"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.sales_read_0, "local ARGS_id=ARGV[1]\nlocal ___,__record=sales_read(KEYS[1],ARGS_id,\"\")\n", include.text_reply_0, include.text_join_0, include.text_number_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "if __record and __record.status~=\"not-sold\"then\nreturn text_reply({__record.status,__record.units})end\n", include.reservations_find_0, "local __held=reservations_find(KEYS[2],ARGS_id)\nreturn __held and text_reply({\"reserved\",__held.units,__held.expiry,clock.now})or\"absent\"\n", include.closing],
  sha: "4694bc1d5733310e3dd4f4794b8cc85203d828c5",
  keyLockingSha: "faa925ac0baff0ef1a210b7749558be618648aa6",
};

export const inventoryPeek: Script<{ stock: number; stamp: number }> = {
  args: ["stock","stamp"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, "local __sales_key,__reservations_key=KEYS[1],KEYS[2]\n", include.sales_read_0, "local __totals=sales_read(__sales_key,\"\",\"\")\nlocal ARGS_stock=tonumber(ARGV[1])\nlocal ARGS_stamp=tonumber(ARGV[2])\n", include.text_number_0, "if ARGS_stock>=0 and __totals.stock>=0 and ARGS_stock~=__totals.stock and ARGS_stamp>=__totals.changed then\nlocal a=math.max(__totals.changed,math.min(ARGS_stamp,clock.micros))\nredis.pcall(\"HSET\",__sales_key,\"stock\",text_number(ARGS_stock),\"changed\",text_number(a))end\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.reservations_live_units_0, include.reservations__bit_prefix_0, include.reservations__counted_units_2, "local __reserved=reservations_live_units(__reservations_key,reservations.ALL,__totals.bits)\n", include.text_reply_0, include.text_reply_1, "return text_reply({\"levels\",__totals.stock,__totals.added,__reserved,__totals.sold})\n", include.closing],
  sha: "c0d72d65312cdac5bcb358d4133b48f2e0f64415",
  keyLockingSha: "eb8e9aafa34f0fb981752293ae4edb3c7f16543c",
};

export const inventoryRefund: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; owner: string; lines: string }> = {
  args: ["resendMs","stamp","insists","id","owner","lines"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.replay_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, "local ARGS_lines=ARGV[6]\n", include.order_2_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_5, "local ARGS_id=ARGV[4]\n", include.line_open_0, include.reservations_find_0, include.line_open_1, "local ARGS_owner=ARGV[5]\n", include.line_open_2, include.sales_read_0, include.line_open_3, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_9, include.reservations__bit_prefix_0, include.tally_recount_0, include.reservations_live_units_0, include.reservations__counted_units_2, include.tally_recount_3, include.line_prepare_1, include.sales_units_sold_0, include.sales_record_1, include.sales_sold_to_0, include.sales_record_8, include.order_refusal_0, include.order__prepare_5, include.order__open_lines_0, include.order_change_18, include.stamp_note_0, include.order_change_19, "return order_change(function(a)\nlocal b=\"not-sold\"\nlocal function __next_for(a)\nlocal b,c=a.sale,a.units\nif not b and c==0 then\nreturn{record={status=\"refunded\",units=0,owner=\"\"}}elseif not b then\nreturn c<a.cap and{held=a.held,record={status=\"not-sold\",units=c,owner=\"\"}}elseif b.status==\"confirmed\"and c==0 then\nreturn{record={status=\"refunded\",units=math.max(1,b.units),owner=b.owner}}elseif b.status==\"confirmed\"and c<b.units then\nreturn{record={status=\"confirmed\",units=c,owner=b.owner}}end end\nfor c,d in ipairs(a)do\nd.next=__next_for(d)or nil\nlocal e=d.next and d.next.record or d.record\nif e.status==\"confirmed\"then\nb=text_reply({\"confirmed\",e.units})elseif e.status==\"refunded\"and e.units>0 then\nb=\"refunded\"end end\nreturn b,true end)\n", include.closing],
  sha: "c80f6aa31f68c848d7ccd1b926a1db81735dd14d",
  keyLockingSha: "b6dfded07287787d6d296d27aecbd4e81e5ad073",
};

export const inventoryReserve: Script<{ resendMs: number; stamp: number; insists: boolean; id: string; owner: string; lines: string; ttlMs: number; resizes: boolean }> = {
  args: ["resendMs","stamp","insists","id","owner","lines","ttlMs","resizes"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.reservations_0_0, include.replay_0_0, include.stamp_0_0, "local ARGS_stamp=tonumber(ARGV[2])\n", include.stamp_4_0, include.order_1_0, "local ARGS_lines=ARGV[6]\n", include.order_2_0, include.text_number_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "local ARGS_id=ARGV[4]\nlocal ARGS_owner=ARGV[5]\n", include.reservations__bit_prefix_0, include.reservations_live_units_0, include.reservations__counted_units_2, include.tally_recount_0, include.tally_recount_3, include.sales_units_sold_0, include.sales_sold_to_0, include.order_refusal_0, include.order_agreement_0, include.order_change_unless_finished_0, include.order__open_lines_0, include.order_change_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, include.order_change_1, include.stamp_late_0, include.stamp_late_1, include.order_change_5, include.line_open_0, include.reservations_find_0, include.line_open_1, include.line_open_2, include.sales_read_0, include.line_open_3, include.stamp_follows_0, "local ARGS_insists=ARGV[3]==\"1\"\n", include.stamp__MOST_AGE_TO_INSIST_0, include.order_change_9, include.line_prepare_1, include.sales_record_1, include.sales_record_8, include.order__prepare_5, include.order_change_18, include.stamp_note_0, include.order_change_19, include.order_change_unless_finished_1, include.order__finished_9, "local function __reserve(a,b)\nlocal function __expiry_for(a)\nlocal b=clock.now+600000\nfor c,d in ipairs(a)do\nb=math.max(b,d.held and d.held.expiry or 0)end\nlocal ARGS_ttl_ms=tonumber(ARGV[7])\nreturn ARGS_ttl_ms>0 and clock.now+ARGS_ttl_ms or b end\nlocal c=__expiry_for(a)\nlocal d=c\nlocal ARGS_resizes=ARGV[8]==\"1\"\n", include.line_refusal_0, include.line_available_0, include.line_refusal_2, "for e,f in ipairs(a)do\nlocal g=f.held\nlocal h=g and g.units~=f.units\nlocal i=f.owner~=ARGS_owner or(h and not ARGS_resizes)\nlocal j=i and\"mismatch\"or line_refusal(f,f.units)\nif j then\nreturn order_refusal(j,f)end\nif g and not h and math.abs(c-g.expiry)<(b and 1000 or 1)then\nd=math.min(d,g.expiry)else\nf.next={held={id=ARGS_id,units=f.units,owner=ARGS_owner,expiry=c}}end end\nreturn text_reply({order_agreement(\"reserved\"),d}),true end\nreturn text_reply({order_change_unless_finished(__reserve,true),clock.now})\n", include.closing],
  sha: "0ea728289a98e47f64c0b0e5e4c9fd18f25806b6",
  keyLockingSha: "adf23a468817d8c3b10a00ef1a84bfee472babbc",
};

export const latchCountDown: Script<{ count: number; keepMs: number; id: string }> = {
  args: ["count","keepMs","id"],
  parts: [include.lateness_refusal_0, "local ARGS_count=tonumber(ARGV[1])\n", include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "local ARGS_id=ARGV[3]\nreturn latch_use(ARGS_id,function(a,b)\nif a>0 and not b then\na=a-1\nb=text_number(a)\nredis.call(\"HSET\",KEYS[1],\"count\",text_number(ARGS_count),\"left\",b,ARGS_id,b)end\nreturn b==\"0\"and\"last\"or text_reply({\"counted\",a})end)\n", include.closing],
  sha: "26e6547b3906d75290efa356e4befadae07a1436",
  keyLockingSha: "98c6eb9d7a63b2943588d05f458f362237825375",
};

export const latchPoll: Script<{ count: number; keepMs: number }> = {
  args: ["count","keepMs"],
  parts: [include.lateness_refusal_0, include.text_number_0, include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, include.latch_use_0, "local ARGS_count=tonumber(ARGV[1])\n", include.latch_use_2, "local ARGS_keep_ms=tonumber(ARGV[2])\n", include.latch_use_5, "return latch_use(\"left\",function(a)\nreturn text_reply({\"left\",a})end)\n", include.closing],
  sha: "c2c28fdd04c1093acec848b175fb31e3df1a0cc5",
  keyLockingSha: "2b67773e52ee1b94266a92b69d54ddfec40d0507",
};

export const mapDelete: Script<{ resendMs: number; field: string }> = {
  args: ["resendMs","field"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\nlocal ARGS_field=ARGV[2]\nlocal a=redis.call(\"HGET\",map.values,ARGS_field)\nif a then\n", include.text_number_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, "map_remove({ARGS_field})\n", include.map_fit_life_0, "map_fit_life()end\n", include.map_live_value_0, "return map_live_value(a)and\"deleted\"or\"absent\"end)\n", include.closing],
  sha: "cdc11cf6a097547f51789541c113ee1401fbb995",
  keyLockingSha: "23d38ee432388b62bc0285fff2121b1ab5585f09",
};

export const mapEntries: Script<{ after: string }> = {
  args: ["after"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.page_0_0, include.text_number_0, include.map_sizes_0, "local function __find_live()\nlocal ARGS_after=ARGV[1]\nlocal a,b={},ARGS_after\n", include.map_sort_out_0, include.map_remove_0, include.map_remove_3, "for c=0,5 do\nlocal d=c==0 and 50+1 or 1000\nlocal e=b==\"\"and\"-\"or\"(\"..b\nlocal f=redis.call(\"ZRANGEBYLEX\",map.order,e,\"+\",\"LIMIT\",\"0\",text_number(d))\nlocal g,h=map_sort_out(f)\nmap_remove(h)\nfor i,j in ipairs(g)do\nif#a==50 then\nreturn a,a[#a]end\na[#a+1]=j end\nif#f<d then\nreturn a,\"\"end\nb=f[#f]end\nreturn a,b end\nlocal __fields,__mark=__find_live()\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, "if#__fields==0 then\nreturn page_reply(__mark)end\nlocal function __count_fitting(a)\nlocal b,c=map_sizes(a)\nlocal d,e,f=0,0,{}\nwhile d<#a and e<page.FULL_BYTES do\nd=d+1\nlocal g,h=a[d],b[d]\nif not h then\n", include.map_size_of_0, "h=map_size_of(g,redis.call(\"HSTRLEN\",map.values,g))\nc=c+h\nf[#f+1],f[#f+2]=\"#\"..g,text_number(h)end\ne=e+tonumber(h)end\nif#f>0 then\nredis.pcall(\"HSET\",map.values,map.TOTAL,text_number(c),unpack(f))end\nreturn d end\nlocal __count=__count_fitting(__fields)\n", include.page_is_full_0, include.map_live_value_0, "for a,b in ipairs(redis.call(\"HMGET\",map.values,unpack(__fields,1,__count)))do\nif page_is_full()then\nreturn page_reply(__fields[a-1])end\nlocal c=map_live_value(b)\nif c then\n", include.page_add_0, "page_add(__fields[a],c)end end\nreturn page_reply(__count<#__fields and __fields[__count]or __mark)\n", include.closing],
  sha: "0d164f3e5cbbc93ee2c5a05ca91208d230996caa",
  keyLockingSha: "14d3310ea7e99f76b039c618e0bf327405d22c33",
};

export const mapGet: Script<{ field: string }> = {
  args: ["field"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.map_live_value_0, "local ARGS_field=ARGV[1]\nlocal __value=map_live_value(redis.call(\"HGET\",map.values,ARGS_field))\nreturn __value and\"value\\n\"..__value or\"absent\"\n", include.closing],
  sha: "da61d58add7359c0fb4db0bad6f3cd9434693cf1",
  keyLockingSha: "077621710a28ebed2a81ba63b3492d1607213440",
};

export const mapSet: Script<{ resendMs: number; field: string; ttlMs: number; value: string }> = {
  args: ["resendMs","field","ttlMs","value"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.replay_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function()\n", include.text_number_0, "local ARGS_ttl_ms=tonumber(ARGV[3])\nlocal a=text_number(ARGS_ttl_ms>0 and clock.now+ARGS_ttl_ms or 9999999999999)\nlocal ARGS_value=ARGV[4]\nlocal b=a..\" \"..ARGS_value\n", include.map_size_of_0, "local ARGS_field=ARGV[2]\nlocal c=map_size_of(ARGS_field,#b)\n", include.map_sizes_0, include.map_remove_0, include.map_remove_3, include.map_sweep_0, include.map_sweep_3, "map_sweep()\nlocal function __total_with(a)\nlocal b,c=map_sizes({ARGS_field})\nlocal d=a-tonumber(b[1]or\"0\")\nreturn(d<=0 or c+d<=75e6)and c+d end\nlocal function __make_room(a)\nfor b=1,26 do\nif not map_sweep(1000)then\nbreak end\nlocal c=__total_with(a)\nif c then\nreturn c end end\nlocal function __forget_removed()\nlocal a=redis.call(\"HGET\",map.values,map.CURSOR)or\"0\"\nlocal b=redis.call(\"HSCAN\",map.values,a,\"MATCH\",\"#*\",\"COUNT\",text_number(1000))\nredis.call(\"HSET\",map.values,map.CURSOR,b[1])\nlocal c={}\nfor d=1,math.min(#b[2],4*1000),2 do\nc[#c+1]=b[2][d]:sub(2)end\n", include.map_sort_out_0, "local d,e=map_sort_out(c)\nmap_remove(e)end\n__forget_removed()\nreturn __total_with(a)end\nlocal d=__total_with(c)or __make_room(c)\nif not d then\nreturn\"full\"end\nlocal e={\"#\"..ARGS_field,text_number(c),map.TOTAL,text_number(d)}\nredis.call(\"HSET\",map.values,ARGS_field,b,unpack(e))\nif redis.call(\"ZADD\",map.expiries,a,ARGS_field)==1 then\nredis.call(\"ZADD\",map.order,\"0\",ARGS_field)end\n", include.map_fit_life_0, "map_fit_life()\nreturn\"set\"end)\n", include.closing],
  sha: "0e8898fdfaffa71e1159437d4f7da673c5d8e3f7",
  keyLockingSha: "9566553f44ee8caaa43d3dacd755df20e93f3be1",
};

export const mapSize: Script<Record<string, never>> = {
  args: [],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.map_0_0, include.text_number_0, include.map_sweep_0, include.map_remove_0, include.map_sizes_0, include.map_remove_3, include.map_sweep_3, "map_sweep()\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"size\",redis.call(\"ZCOUNT\",map.expiries,text_number(clock.now+1),\"+inf\")})\n", include.closing],
  sha: "ca5eecf8a99930f0b964579cc2c6b264bf3c46b3",
  keyLockingSha: "256dfacf1210b2037e0f15070e054fc0a742b811",
};

export const rateAcquire: Script<{ resendMs: number; limit: number; perMs: number; permits: number; keepsRefusal: boolean }> = {
  args: ["resendMs","limit","perMs","permits","keepsRefusal"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.replay_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\nlocal ARGS_per_ms=tonumber(ARGV[3])\n", include.text_number_0, include.window_grants_0, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_permits_in_0, include.window__find_ends_1, include.window_read_2, "local b,c,d=window_read()\nlocal ARGS_permits=tonumber(ARGV[4])\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if ARGS_permits==0 then\nreturn text_reply({\"allowed\",math.max(0,b),0}),true elseif ARGS_permits>b then\n", include.window_ms_until_room_0, "local e=window_ms_until_room(ARGS_permits,b,c)\nlocal ARGS_keeps_refusal=ARGV[5]==\"1\"\nreturn text_reply({\"refused\",math.max(0,b),e}),not ARGS_keeps_refusal end\nlocal e=math.max(clock.micros,d.at+1,tonumber(a or 0)+1)\n", include.window_member_0, "redis.call(\"ZADD\",__log,text_number(e),window_member(d.after,d.after+ARGS_permits))\nredis.call(\"PEXPIRE\",__log,text_number(ARGS_per_ms+(e-clock.micros)/1000+1000))\nreturn text_reply({\"allowed\",b-ARGS_permits,e})end,KEYS[2])\n", include.closing],
  sha: "26a6a99091c21a6ebee19d938e451b0d8842db5c",
  keyLockingSha: "c726fc1df67598e2fe1cf4aada83ec7942c23ef8",
};

export const ratePeek: Script<{ limit: number; perMs: number }> = {
  args: ["limit","perMs"],
  parts: [include.lateness_refusal_0, include.clock_0_0, include.window_1_0, "local ARGS_per_ms=tonumber(ARGV[2])\n", include.text_number_0, include.window_grants_0, "local ARGS_limit=tonumber(ARGV[1])\n", include.window_permits_in_0, include.window__find_ends_1, include.window_read_2, "local __left,__oldest,__newest=window_read()\n", include.window_ms_until_room_0, "local __room_in=__left<1 and window_ms_until_room(1,__left,__oldest)or 0\n", include.text_reply_0, include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_1, "return text_reply({\"room\",math.max(0,__left),__room_in,__newest.at})\n", include.closing],
  sha: "274ccd201b2e15987b713e5b900b2512377bc95d",
  keyLockingSha: "977f526567183dfe0b379ecf8ed46f115bfcf3d6",
};

export const rateRefund: Script<{ resendMs: number; limit: number; perMs: number; at: number; permits: number }> = {
  args: ["resendMs","limit","perMs","at","permits"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.clock_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.text_number_0, include.window_grants_0, include.window_permits_in_0, "local ARGS_per_ms=tonumber(ARGV[3])\n", include.window__find_ends_1, "local ARGS_limit=tonumber(ARGV[2])\n", include.window_read_2, "local b,c,d=window_read()\nlocal ARGS_at=tonumber(ARGV[4])\nlocal e=c and ARGS_at>=c.at and redis.call(\"ZCOUNT\",__log,\"-inf\",text_number(ARGS_at-1))\nlocal f=e and window_grant_at(e)\n", include.text_join_0, include.text_join_3, include.text_concat_0, include.text_join_4, include.text_reply_0, include.text_reply_1, "if not f or f.at~=ARGS_at then\nreturn text_reply({\"refunded\",0,math.max(0,b),0}),true end\nlocal g=e-c.rank\nlocal h=f.at==d.at and 0 or redis.call(\"ZCARD\",__log)-e-1\nif math.min(g,h)>25000 then\nreturn text_reply({\"refunded\",0,math.max(0,b),0})end\nlocal i=h<g\nlocal j=i and e-1 or math.max(c.rank,e-2000)\nlocal k=window_grants(j,i and e+2000 or e)\nlocal l,m=k[e-j+1],k[e-j]or{after=f.before}\nlocal ARGS_permits=tonumber(ARGV[5])\nlocal n=math.min(ARGS_permits,window_permits_in(l,l))\nlocal o=window_permits_in({before=m.after},{after=l.before})+n\nif o==0 then\nreturn text_reply({\"refunded\",0,math.max(0,b),0}),true end\nlocal p=math.min(g,h)<=2000\nlocal q=p and 0 or window_grant_at(i and e+2000+1 or j).at\nl.before=l.before+n\n", include.window_retire_0, "window_retire(l.at,a)\nlocal function __rewrite(a,b,c)\nlocal d,e,f={},{},{}\nfor g,h in ipairs(a)do\nif window_permits_in(h,h)>0 then\nlocal i=c(h)and b or 0\n", include.window_member_0, "local j=window_member(h.before+i,h.after+i)\nd[#d+1]=text_number(h.at)\nd[#d+1]=j\ne[j]=true end end\nfor g,h in ipairs(a)do\nf[#f+1]=not e[h.member]and h.member or nil end\nif#d>0 then\nredis.call(\"ZADD\",__log,unpack(d))end\nif#f>0 then\nredis.call(\"ZREM\",__log,unpack(f))end end\n__rewrite(k,i and-o or o,function(r)\nreturn(r.rank>=e)==i end)\nreturn text_reply({\"refunded\",n,math.max(0,b+(p and o or 0)),q})end,KEYS[2])\n", include.closing],
  sha: "d679d3d37dd86319c65846cf141e9ab45cff9ae0",
  keyLockingSha: "1b2af537ae5e316da1931f9c3b04ab9d18239305",
};

export const rateReset: Script<{ resendMs: number; limit: number; perMs: number; upTo: number }> = {
  args: ["resendMs","limit","perMs","upTo"],
  parts: [include.lateness_refusal_0, include.replay_0_0, include.clock_0_0, include.window_1_0, "local __log=KEYS[1]\n", include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.text_number_0, "local ARGS_up_to=tonumber(ARGV[4])\nlocal b=redis.call(\"ZCOUNT\",__log,\"-inf\",text_number(ARGS_up_to))\nif b>0 then\n", include.window_retire_0, "window_retire(ARGS_up_to,a)\nredis.call(\"ZREMRANGEBYRANK\",__log,\"0\",text_number(math.min(b,25000)-1))end\nif b>25000 then\nreturn\"more\",true end\nreturn\"cleared\"end,KEYS[2])\n", include.closing],
  sha: "d814ad66fd90895f694bacffdbf9d77d953aa82b",
  keyLockingSha: "a96455d834f7cbccb7b4af176f3a833a199f6199",
};

export const topicPublish: Script<{ resendMs: number; retain: string; value: string }> = {
  args: ["resendMs","retain","value"],
  parts: [include.lateness_refusal_0, include.ledger_0_0, include.replay_0_0, include.stream_0_0, include.replay_once_0, "local ARGS_resend_ms=tonumber(ARGV[1])\n", include.replay_once_6, "return replay_once(function(a)\n", include.stream_last_0, include.stream_field_0, include.stream_last_2, "local b,c=stream_last()\nlocal ARGS_retain=ARGV[2]\nlocal __DEFAULT_RETAIN=\"1000\"\nlocal d=ARGS_retain~=\"0\"and ARGS_retain or c or __DEFAULT_RETAIN\n", include.text_number_0, "local function __first_id()\nlocal a=redis.call(\"TIME\")\nreturn text_number(a[1]*1000+math.floor(a[2]/1000))..\"-1\"end\n", include.stream_split_0, include.stream_id_after_0, "local e=b==stream.BEFORE_FIRST and __first_id()or stream_id_after(b)\nlocal f,g=stream_split(e)\n", include.ledger_parse_0, "local h=ledger_parse(a,f)\nlocal function ledger_add(a,b,c)\nlocal d=a.runs[#a.runs]\nlocal ledger__RUN_BYTES=1024*1024\nif d and d.bytes>0 and c>0 and d.bytes+c<=ledger__RUN_BYTES then\nd.last,d.bytes=b,d.bytes+c elseif d and d.bytes+c==0 then\nd.last=b else\na.runs[#a.runs+1]={last=b,bytes=c}end end\nlocal function __catch_up(a,b)\nlocal c=a.runs[#a.runs]\nif b~=(c and c.last or 0)then\na.first=b-redis.call(\"XLEN\",stream.key)+1\na.runs=c and c.last<b and a.runs or{}\nledger_add(a,b,0)end end\n__catch_up(h,g-1)\nlocal ARGS_value=ARGV[3]\nledger_add(h,g,#ARGS_value+48)\nlocal function ledger_first_within(a,b)\nlocal c=0\nfor d=#a.runs,1,-1 do\nc=c+a.runs[d].bytes\nif c>b then\nreturn a.runs[d].last+1 end end\nreturn a.first end\nlocal i=math.max(h.first,g-tonumber(d)+1,ledger_first_within(h,75e6))\nh.first=math.min(i,h.first+25000)\nlocal j=text_number(g-h.first+1)\nredis.call(\"XADD\",stream.key,\"MAXLEN\",j,e,\"value\",ARGS_value,\"retain\",d)\n", include.text_concat_0, include.text_join_0, include.text_join_3, include.text_join_4, "local function ledger_save(a)\nlocal b={text_join({a.began,a.first},\" \")}\nfor c,d in ipairs(a.runs)do\nif d.last>=a.first then\nb[#b+1]=text_join({d.last,d.bytes},\" \")end end\nredis.call(\"SET\",ledger.key,text_concat(b,\";\"))end\nledger_save(h)\n", include.text_reply_0, include.text_reply_1, "return text_reply({\"published\",e})end,ledger.key)\n", include.closing],
  sha: "35f81bea675b5d8b9ffb32cefdf8f48bbe14e1e9",
  keyLockingSha: "22e6afcaa2fa2e7b5afc75df8508ff0c70e7c1c7",
};

export const topicRead: Script<{ after: string; most: number }> = {
  args: ["after","most"],
  parts: [include.lateness_refusal_0, include.ledger_0_0, include.page_0_0, include.stream_0_0, "local ARGS_after=ARGV[1]\nlocal __after,__largest,__book=ARGS_after,1,nil\n", include.page_reply_0, include.text_concat_0, include.page_reply_1, include.stream_field_0, "if __after==\"now\"then\n", include.stream_last_0, include.stream_last_2, "return page_reply((stream_last()))end\n", include.stream_split_0, include.text_number_0, include.stream_id_after_0, "local function __next_batch()\nlocal a,b=stream_split(__after)\n", include.ledger_parse_0, "__book=__book or ledger_parse(redis.call(\"GET\",ledger.key),a)\nlocal function ledger_run_of(a,b)\nfor c,d in ipairs(a.runs)do\nif d.last>=b then\nreturn d end end end\nlocal c=ledger_run_of(__book,b+1)\nlocal d=c and c.last-b or math.huge\nif c and c.bytes>0 then\nreturn d+(c==__book.runs[#__book.runs]and 1 or 0)end\nlocal e=math.ceil((page.FULL_BYTES-page.bytes)/__largest)\nreturn math.min(d,e,#page.fields,50)end\nlocal ARGS_most=tonumber(ARGV[2])\n", include.page_is_full_0, "local function __follows(a)\nif __after==stream.BEFORE_FIRST then\nreturn a:match(\"%-1$\")end\nreturn __after==\"oldest\"or a==stream_id_after(__after)end\n", include.page_add_0, "repeat\nlocal a=__after==\"oldest\"and\"-\"or stream_id_after(__after)\nlocal b=math.min(#page.fields==0 and 3 or __next_batch(),ARGS_most-#page.fields)\nlocal c=redis.call(\"XRANGE\",stream.key,a,\"+\",\"COUNT\",text_number(b))\nfor d,e in ipairs(c)do\nif page_is_full()then\nbreak elseif not __follows(e[1])then\nreturn\"missed\"end\nlocal f=stream_field(e,\"value\")\n__after,__largest=e[1],math.max(__largest,#f)\npage_add(__after,f)end until#c<b or#page.fields==ARGS_most or page_is_full()\nreturn page_reply(__after==\"oldest\"and stream.BEFORE_FIRST or __after)\n", include.closing],
  sha: "87caa88c663532a28b197bdf8c2a5717eceec811",
  keyLockingSha: "a717f0e44ca1777230a8f10fc67186af64c145b4",
};
