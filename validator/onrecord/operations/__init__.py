"""One function for each job: a typed request in, a typed result out. None prompts, prints or names a flag.

Most fill an `Edit`. Whether what they write may be written is for the rules to say, when the edit ends.
"""
