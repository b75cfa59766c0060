# As the command does, before numpy loads: it sets the number of BLAS threads.
import lilyhop.gui.cli  # noqa: F401
