"""What each finding says: what happened, and one thing to try."""

EVIDENCE = {
    "misplaced": "Right words went to another speaker or time, in {utterances}",
    "no_output": "The recogniser wrote nothing for {utterances}",
    "words_on_silence": "The recogniser invented {detail} {tokens} per silent clip",
    "wrapper": "The model wrote words of its own around the transcript, in {utterances}",
    "wrong_language": "Speech was translated, or written in another language, in {utterances}",
    "reworded": "The model answered, summarised or reworded the speech, in {utterances}",
    "reference": "The references seem to lack or misspell words, in {utterances}",
    "meaning": "A short word that changes the meaning was lost, added or swapped",
    "backchannel": "The sides differ in short responses, such as mhm, oh and okay",
    "loop": "The recogniser repeated itself, in {utterances}",
    "hallucination": "The recogniser wrote words that are unlike the speech, in {utterances}",
    "dropped_stretch": "Several words in a row are missing, in {utterances}",
    "dropped_words": "A word or a short phrase is missing, with nothing in its place",
    "clipped_start": "The first words are missing, in {utterances}",
    "clipped_end": "The last words are missing, in {utterances}",
    "hesitation": "One side writes hesitations that the other leaves out",
    "disfluency": "One side writes repeats, restarts and fillers that the other leaves out",
    "word_boundary": "The letters are right, but words are split or joined differently",
    "formatting": "The same speech is written in two ways",
    "other_spelling": "The same word is written in another script or spelling",
    "unspoken_notes": "The references have notes in brackets that the recogniser left out",
    "out_of_vocabulary": "Words outside the recogniser's vocabulary were misheard",
    "number": "Numbers were misheard",
    "word_ending": "The right word was written with the wrong ending",
    "rare_word": "Names and other rare words were misheard",
    "confused_sounds": "The sounds {detail} were confused",
    "sound_alike": "Common words were replaced by others that sound alike",
    "function_word": "Short grammatical words were lost, added or swapped",
}
SCORE, _ANALYZE = "misheard score REF HYP", "misheard analyze REF HYP"
_CLIPS = "misheard align REF HYP {clips}"
_WORST = "misheard align REF HYP --worst 10 --sort severity"
_HOTWORDS = f"{_ANALYZE} --hotwords-out hotwords.txt"
_RESCORE = (
    "misheard tune REF --nbest NBEST --scores SCORES --set lm=MODEL --grid lm_weight=0.3,0.6,1"
)
# One thing to try for each finding, and a command that helps with it.
LEVERS = {
    "misplaced": ("Improve the diarisation, or the times of the words.", ""),
    "no_output": ("Look for failed requests, and lower the voice detector's threshold.", ""),
    "words_on_silence": ("Put a voice detector before the recogniser.", ""),
    "wrapper": (
        "Ask in the prompt for the transcript alone, or score without the wrappers.",
        f"{SCORE} --strip-wrappers",
    ),
    "loop": ("Cut these clips shorter, or send them again when the output repeats.", _CLIPS),
    "wrong_language": ("Tell the recogniser the languages, and not to translate.", _CLIPS),
    "reworded": ("Ask in the prompt for a word-for-word transcript.", _CLIPS),
    "reference": ("Listen to these clips, and mend their references.", _CLIPS),
    "hallucination": (
        "Listen to these clips. If the references are right, cut out silence and noise.",
        _CLIPS,
    ),
    "meaning": ("Read these, and have your application confirm such answers.", _WORST),
    "backchannel": (
        "If they do not matter to you, list them in a line such as `ignore: mhm, oh`.",
        f"{SCORE} --rules rules.txt",
    ),
    "dropped_stretch": ("Listen to these clips. If they are long, cut them at pauses.", _CLIPS),
    "dropped_words": (
        "Listen to these clips. If people talk at once, transcribe each one's channel alone.",
        _CLIPS,
    ),
    "clipped_start": ("Keep more audio before the speech when you cut the clips.", ""),
    "clipped_end": ("Keep more audio after the speech when you cut the clips.", ""),
    "hesitation": ("Leave hesitations out of the score.", f"{SCORE} --normalize {{profile}}"),
    "disfluency": (
        "If you want tidy text, leave them out of the score.",
        f"{SCORE} --normalize {{profile}} --ignore-disfluencies",
    ),
    "word_boundary": ("Accept both spellings.", f"{SCORE} --ignore-spacing"),
    "formatting": ("Score the words as spoken.", f"{SCORE} --normalize {{profile}}"),
    "other_spelling": (
        "List the words that may be written both ways, in lines such as `okay = ok`.",
        f"{SCORE} --rules rules.txt",
    ),
    "unspoken_notes": ("If they were not read aloud, remove them from the references.", _CLIPS),
    "out_of_vocabulary": ("Add them to the recogniser's vocabulary.", _HOTWORDS),
    "number": (
        "Read the worst cases. If the recogniser writes digits, check the step that makes them.",
        _WORST,
    ),
    "word_ending": ("If endings matter to you, compare another recogniser on these clips.", _CLIPS),
    "rare_word": ("Give these words to the recogniser, or to `misheard correct`.", _HOTWORDS),
    "confused_sounds": ("See which speakers have this accent.", f"{_ANALYZE} --by speaker"),
    "sound_alike": ("If the recogniser takes a prompt or a domain, tell it the subject.", ""),
    "function_word": ("These do little harm. Read the errors that do most.", _WORST),
}
# Rescoring is advised only to those who have N-best lists.
WITH_NBEST = {
    "word_ending": ("Rescore the lists with a language model, which knows the forms.", _RESCORE),
    "sound_alike": ("Rescore the lists with a language model of this field.", _RESCORE),
}
WITHOUT_CARRY_OVER = (
    "Few of these words recur, so give your own names as hotwords, or to `misheard correct`."
)
