package references

import "agy-audit/scanner/internal/lexicon"

// English comes first in each list. The other languages have only their commonest words.
//
//nolint:misspell // They are not English.
var (
	exampleWords = lexicon.PhrasesOf(`e g, eg, ex, example, examples, for instance, such as, suppose, imagine,
		ejemplo, p ej, exemplo, exemple, z b, beispiel, esempio, örneğin, contoh, ví dụ, vd, например, 例如, 比如, 示例, 例えば, 예를, 예시, 例, 예`)
	exampleJustBefore = lexicon.PhrasesOf(`like, say, consider, 如, 考虑`)
	exampleAfter      = lexicon.PhrasesOf(`for example, for instance, or similar, or equivalent, becomes, など`)
	exampleTitles     = lexicon.PhrasesOf(`example, examples, sample, template, naming, good, bad, correct, incorrect, wrong,
		ejemplo, ejemplos, exemplo, exemplos, exemple, exemples, beispiel, ví dụ, пример, примеры, 示例, 例, 예시`)

	negatedBefore = lexicon.PhrasesOf(`not use, don t use, never use, not run, don t run, never run, not create, don t create, never create,
		recreate, re create, reintroduce, re introduce, re add, bring back, not add, don t add, never add, not restore, not import, never import,
		not look, not reference, not put, never put, avoid, no longer, there is no, there s no, there are no, has no, have no,
		instead of, rather than, formerly, previously, used to, moved from, renamed from, migrated from, ported from, extracted from,
		replaces, replaced, supersedes, removed, deleted, dropped, retired, forbidden, banned, prohibited, not require, never require,
		prohibido, proibido, interdit, verboten, запрещено, cấm,
		no uses, no usar, não use, não usar, nunca use, eliminado, removido, supprimé, entfernt, không dùng, không sử dụng, đừng, đã xóa,
		не используй, не использовать, удалён, удален, 不要使用, 不要用, 禁止使用, 不再, 已删除, 已移除, 已废弃, 而不是, 而非`)
	wrongLabels       = lexicon.PhrasesOf(`wrong, bad, incorrect, forbidden, incorrecto, errado, falsch, неправильно`)
	forbiddingWords   = lexicon.PhrasesOf(`not use, don t use, never use, not run, don t run, never run`)
	negatedJustBefore = lexicon.PhrasesOf(`old, former, legacy, deprecated, obsolete, remove, delete, rename, renamed, move, moved, replace, 旧, 删除`)
	negatedLastWord   = lexicon.PhrasesOf(`no, not, never, nor, without, was, não, nunca, kein, keine, không`)
	negatedAfter      = lexicon.PhrasesOf(`was removed, were removed, later removed, is removed, been removed, be removed, was deleted, were deleted, been deleted, be deleted,
		is gone, are gone, no longer, not exist, doesn t exist, don t exist, is deprecated, are deprecated, is obsolete, is retired, was retired,
		was renamed, been renamed, was moved, has moved, been moved, moved to, renamed to, was replaced, been replaced, replaced by,
		is not used, not a dependency, not be reintroduced, is forbidden, is banned, was dropped, removed in, deleted in,
		ya no, fue eliminado, foi removido, não existe, été supprimé, wurde entfernt, đã xóa, đã bị xóa, không còn, удалён, удален,
		已删除, 已被删除, 已移除, 已废弃, 不存在, 不再, 削除, 廃止, 使わない, 禁止, 삭제, 금지`)
	goneTitles = lexicon.PhrasesOf(`removed, deleted, deprecated, obsolete, retired, changelog, change log, worklog, work log, recent changes,
		anti patterns, antipatterns, dead code, to remove, to delete,
		change history, migration history, revision history, version history, historial de, histórico de, historique des, 变更历史, 已删除, 已废弃, 变更记录, 更新日志`)

	hedgeWords = lexicon.PhrasesOf(`if available, if present, if configured, if it exists, if exists, if they exist, if one exists, if any, if missing,
		if there is, if it doesn t, if it does not, if not, if absent, if defined, if found, if used, existence of, presence of, when available, when present,
		where present, where available, when it exists, optional, optionally, may not,
		gitignored, git ignored, untracked, not committed, upstream, that repo, that repository, other repo, other repos, separate repo, separate repos, separate repository, sibling,
		si existe, se existir, se houver, s il existe, falls vorhanden, nếu có, если есть, 如果存在, 若存在, 如有, 可选, あれば, 存在する場合, 있으면, 있다면`)
	conditionWords = lexicon.PhrasesOf(`if, whether, unless, check for, look for, typically, usually, nếu, если, 如果`)
	// workWords show that a condition is about work on a file, which takes the file for granted.
	workWords = lexicon.PhrasesOf(`change, changes, changed, changing, edit, edits, editing, modify, modifies, modified, modifying,
		touch, touches, touching, update, updating, add, adding, 修改`)
	doubtWords = lexicon.PhrasesOf(`if needed, if applicable, where applicable, might, not yet, planned, future, todo, tbd`)
	laterWords = lexicon.PhrasesOf(`once added, once they exist, once it exists, once configured, once set up, when added, eventually`)

	createWords = lexicon.PhrasesOf(`create, creates, created, creating, generate, generates, generated, writes, output, outputs, produce, produces,
		emit, emits, add a, add an, scaffold, scaffolds, crear, crea, criar, crie, créer, erstelle, erstellen, tạo, создай, создать, 创建, 新建, 生成, 输出`)
	putWords = lexicon.PhrasesOf(`write, written, save, saves, saved, new, add to, store, stores, stored, put, place, placed, go in, goes in,
		belong in, belongs in, log to, logs to, copy, extract, record, append, cache, cached,
		guardar, guarda, van en, salvar, salve, colocar, lưu, đặt, 保存, 写入, 放在, 放到, 放入, 存放, 配置する`)
	createdAfter     = lexicon.PhrasesOf(`is created, is generated, are generated, be created, generated, is written, create it, 作成, 生成, 保存, 出力, 생성, 저장`)
	createdJustAfter = lexicon.PhrasesOf(`new, output`)
	// laterTitles head work that is still to do, though it may name what is there.
	laterTitles   = lexicon.PhrasesOf(`next steps, next up, upcoming, backlog, próximos pasos, próximos passos, prochaines étapes, 下一步, 待办`)
	plannedTitles = lexicon.PhrasesOf(`planned, proposed, roadmap, future, todo, output, outputs, generated, deliverables, recommended, suggested`)
)
